// SPDX-License-Identifier: MIT
/* What becomes of each scope at an exec, of a set-uid program too. */
#include <fcntl.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <kselftest_harness.h>

#include "common.h"

#define AFTER_EXEC "--after-exec"

static int two_more_units(void)
{
	work(2);
	return thread_units();
}

static int still_counts(void)
{
	int before = thread_count();

	work(2);
	return before > UNIT && units(thread_count() - before) == 2;
}

static int loaded_contexts(void)
{
	return sessions("task") + sessions("sys");
}

/* What a new program can be asked. It exits with the answer. */
enum question {
	THREAD,
	GROUP,
	STILL_COUNTS,
	DESCRIPTORS,
	CONTEXTS
};

static int (*const answers[])(void) = {
	[THREAD] = two_more_units,     [GROUP] = group_units,
	[STILL_COUNTS] = still_counts, [DESCRIPTORS] = open_descriptors,
	[CONTEXTS] = loaded_contexts,
};

/* A child calls @set, does one unit of work, and becomes the program at @fd. */
static int ask(int (*set)(void), int fd, enum question question)
{
	char number[] = { '0' + question, '\0' };
	char *const argv[] = { "pmapi-exec", AFTER_EXEC, number, NULL };
	pid_t child = must(fork());
	int status;

	if (!child) {
		must(-set());
		work(1);
		must(fexecve(fd, argv, environ));
	}
	must(waitpid(child, &status, 0));
	must(WIFEXITED(status) ? 0 : -1);
	return (signed char)WEXITSTATUS(status);
}

static int set_nothing(void)
{
	return 0;
}

static int this_program(void)
{
	return must(open("/proc/self/exe", O_RDONLY));
}

/* Return: a descriptor of this program, but set-uid to another user. */
static int setuid_copy(void)
{
	char path[] = "/tmp/pmapi-XXXXXX";
	int from = this_program();
	int to = must(mkstemp(path));

	while (must(sendfile(to, from, NULL, INT_MAX)))
		;
	must(fchown(to, TEST_UID - 1, -1));
	must(fchmod(to, S_ISUID | 0755));
	close(to);
	to = must(open(path, O_RDONLY));
	must(unlink(path));
	return to;
}

static bool setuid_works(void)
{
	struct statvfs fs;

	must(statvfs("/tmp", &fs));
	return !(fs.f_flag & ST_NOSUID);
}

static int work_and_stop(void)
{
	int error = set_my_group();

	work(3);
	return error ?: pm_stop_mygroup();
}

TEST(a_thread_keeps_its_program_counts_and_group)
{
	drop_privilege();
	EXPECT_EQ(3, ask(work_and_stop, this_program(), THREAD));
	EXPECT_EQ(3, ask(work_and_stop, this_program(), GROUP));
}

TEST(counting_goes_on)
{
	drop_privilege();
	EXPECT_EQ(true, ask(set_my_thread, this_program(), STILL_COUNTS));
}

TEST(no_descriptor_is_left_behind)
{
	int fd = this_program(), usual = ask(set_nothing, fd, DESCRIPTORS);

	EXPECT_EQ(usual, ask(set_my_thread, fd, DESCRIPTORS));
	EXPECT_EQ(usual, ask(set_system, fd, DESCRIPTORS));
}

TEST(a_system_or_tree_program_ends)
{
	EXPECT_EQ(1, ask(set_my_thread, this_program(), CONTEXTS));
	EXPECT_EQ(0, ask(set_system, this_program(), CONTEXTS));
	EXPECT_EQ(0, ask(set_tree, this_program(), CONTEXTS));
}

TEST(setuid_ends_a_program_that_was_set_without_the_capability)
{
	int fd;

	if (!setuid_works())
		SKIP(return, "/tmp is mounted nosuid");
	fd = setuid_copy();
	EXPECT_EQ(1, ask(set_my_thread, fd, CONTEXTS));
	drop_privilege();
	EXPECT_EQ(0, ask(set_my_thread, fd, CONTEXTS));
}

TEST(a_tree_says_that_it_lost_a_setuid_child)
{
	pm_data_t data;
	int fd;

	if (!setuid_works())
		SKIP(return, "/tmp is mounted nosuid");
	fd = setuid_copy();
	drop_privilege();
	ASSERT_EQ(0, set_tree());
	EXPECT_EQ(-PM_ERR_NOPROGRAM, ask(set_nothing, fd, THREAD));
	EXPECT_EQ(PM_ERR_SHORT, pm_get_data(&data));
	EXPECT_TRUE(says(PM_ERR_SHORT, "set-uid"));
	EXPECT_EQ(1, units(data.accu[INSNS]));
}

int main(int argc, char **argv)
{
	if (argc == 3 && !strcmp(argv[1], AFTER_EXEC)) {
		init(PM_VERIFIED);
		return answers[atoi(argv[2])]();
	}
	init_and_hold(PM_VERIFIED);
	return test_harness_run(argc, argv);
}
