// SPDX-License-Identifier: MIT
/* pm_init() comes first, bad arguments are refused, and pm_error() says why. */
#include <linux/perf_event.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <kselftest_harness.h>

#include "common.h"

/* The 30 calls that need a program. */
static void expect_from_the_rest(struct __test_metadata *_metadata, int error)
{
	pid_t pid = getpid(), tid = gettid();
	pm_prog_t prog;
	pm_data_t data;

	EXPECT_EQ(error, pm_get_program(&prog));
	EXPECT_EQ(error, pm_start());
	EXPECT_EQ(error, pm_stop());
	EXPECT_EQ(error, pm_reset_data());
	EXPECT_EQ(error, pm_get_data(&data));
	EXPECT_EQ(error, pm_delete_program());

	EXPECT_EQ(error, pm_get_program_mythread(&prog));
	EXPECT_EQ(error, pm_start_mythread());
	EXPECT_EQ(error, pm_stop_mythread());
	EXPECT_EQ(error, pm_reset_data_mythread());
	EXPECT_EQ(error, pm_get_data_mythread(&data));
	EXPECT_EQ(error, pm_delete_program_mythread());

	EXPECT_EQ(error, pm_get_program_mygroup(&prog));
	EXPECT_EQ(error, pm_start_mygroup());
	EXPECT_EQ(error, pm_stop_mygroup());
	EXPECT_EQ(error, pm_reset_data_mygroup());
	EXPECT_EQ(error, pm_get_data_mygroup(&data));
	EXPECT_EQ(error, pm_delete_program_mygroup());

	EXPECT_EQ(error, pm_get_program_thread(pid, tid, &prog));
	EXPECT_EQ(error, pm_start_thread(pid, tid));
	EXPECT_EQ(error, pm_stop_thread(pid, tid));
	EXPECT_EQ(error, pm_reset_data_thread(pid, tid));
	EXPECT_EQ(error, pm_get_data_thread(pid, tid, &data));
	EXPECT_EQ(error, pm_delete_program_thread(pid, tid));

	EXPECT_EQ(error, pm_get_program_group(pid, tid, &prog));
	EXPECT_EQ(error, pm_start_group(pid, tid));
	EXPECT_EQ(error, pm_stop_group(pid, tid));
	EXPECT_EQ(error, pm_reset_data_group(pid, tid));
	EXPECT_EQ(error, pm_get_data_group(pid, tid, &data));
	EXPECT_EQ(error, pm_delete_program_group(pid, tid));
}

static void expect_from_set(struct __test_metadata *_metadata, int error,
			    pm_prog_t *prog)
{
	EXPECT_EQ(error, pm_set_program(prog));
	EXPECT_EQ(error, pm_set_program_mythread(prog));
	EXPECT_EQ(error, pm_set_program_mygroup(prog));
	EXPECT_EQ(error, pm_set_program_thread(getpid(), gettid(), prog));
	EXPECT_EQ(error, pm_set_program_group(getpid(), gettid(), prog));
}

TEST(init_comes_first)
{
	expect_from_set(_metadata, PM_ERR_NOINIT, program_of(0, NULL, PM_USER));
	expect_from_the_rest(_metadata, PM_ERR_NOINIT);
	EXPECT_TRUE(says(PM_ERR_NOINIT, "pm_init()"));

	EXPECT_EQ(PM_ERR_ARGUMENT, pm_init(PM_VERIFIED, NULL));
	EXPECT_EQ(PM_ERR_ARGUMENT, pm_init(0x40, &info));
	EXPECT_TRUE(says(PM_ERR_ARGUMENT, "0x40"));
	EXPECT_EQ(PM_ERR_NOINIT, pm_start_mythread());

	init(0);
	EXPECT_EQ('v', info.list_events[0][info.maxevents[0] - 1].status);
	expect_from_the_rest(_metadata, PM_ERR_NOPROGRAM);
}

TEST(only_events_that_passed_a_filter_are_usable)
{
	pm_prog_t verified, other;

	init(PM_VERIFIED);
	verified = *program(PM_USER);
	other = verified;
	other.events[0] = listed(0, "branches")->event_id + 1;
	expect_from_set(_metadata, PM_ERR_EVENT, &other);
	EXPECT_TRUE(says(PM_ERR_EVENT, "filter"));

	init(PM_UNVERIFIED);
	EXPECT_EQ(0, pm_set_program_mythread(&other));
	EXPECT_EQ(0, pm_delete_program_mythread());
	EXPECT_EQ(0, pm_set_program_mythread(&verified));
}

TEST(both_views_of_the_mode_agree)
{
	EXPECT_EQ(PM_PROCTREE, ((pm_mode_t){ .b.proctree = 1 }).w);
	EXPECT_EQ(PM_COUNT, ((pm_mode_t){ .b.count = 1 }).w);
	EXPECT_EQ(PM_USER, ((pm_mode_t){ .b.user = 1 }).w);
	EXPECT_EQ(PM_KERNEL, ((pm_mode_t){ .b.kernel = 1 }).w);
	EXPECT_EQ(PM_PROCESS, ((pm_mode_t){ .b.process = 1 }).w);
	EXPECT_EQ(MAX_THRESH_VALUE << THRESH_SHIFT_MODE,
		  ((pm_mode_t){ .b.threshold = MAX_THRESH_VALUE }).w);
}

TEST(bad_programs_are_refused)
{
	const int ids[] = { -2, 1 << 20, INT32_MIN, INT32_MAX };
	pm_prog_t *prog;

	init(PM_VERIFIED);
	expect_from_set(_metadata, PM_ERR_ARGUMENT, NULL);
	expect_from_set(_metadata, PM_ERR_MODE, program(PM_USER | 1 << 20));
	EXPECT_TRUE(says(PM_ERR_MODE, "0x100000"));
	expect_from_set(_metadata, PM_ERR_MODE,
			program(PM_PROCESS | PM_PROCTREE));
	EXPECT_EQ(PM_ERR_MODE, pm_set_program_mythread(program(PM_PROCESS)));
	EXPECT_TRUE(says(PM_ERR_MODE, "PM_PROCESS"));

	prog = program(PM_USER);
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		prog->events[0] = ids[i];
		expect_from_set(_metadata, PM_ERR_EVENT, prog);
		EXPECT_TRUE(says(PM_ERR_EVENT, "events[0]"));
	}
	EXPECT_EQ(0, sessions("task") + sessions("sys"));
}

TEST(null_results_are_refused)
{
	init(PM_VERIFIED);
	ASSERT_EQ(0, set_my_group());
	EXPECT_EQ(PM_ERR_ARGUMENT, pm_get_data(NULL));
	EXPECT_EQ(PM_ERR_ARGUMENT, pm_get_data_mythread(NULL));
	EXPECT_EQ(PM_ERR_ARGUMENT, pm_get_data_mygroup(NULL));
	EXPECT_EQ(PM_ERR_ARGUMENT, pm_get_program(NULL));
	EXPECT_EQ(PM_ERR_ARGUMENT, pm_get_program_mythread(NULL));
	EXPECT_EQ(PM_ERR_ARGUMENT, pm_get_program_mygroup(NULL));
}

TEST(error_prints_where_and_what)
{
	char seen[PM_ERR_REFUSED + 1][64];

	EXPECT_STREQ("here: no error\n", message("here", 0));
	EXPECT_STREQ("100%s: a program is set already\n", message("100%s", 13));
	EXPECT_STREQ("no such thread\n", message(NULL, PM_ERR_NOTHREAD));
	EXPECT_STREQ("f: unknown error -1\n", message("f", -1));
	EXPECT_STREQ("f: unknown error 99\n", message("f", 99));
	for (int error = 0; error <= PM_ERR_REFUSED; error++) {
		snprintf(seen[error], sizeof(seen[error]), "%.63s",
			 message("f", error));
		for (int earlier = 0; earlier < error; earlier++)
			EXPECT_STRNE(seen[earlier], seen[error]);
	}
}

TEST(each_thread_keeps_its_own_cause)
{
	EXPECT_EQ(PM_ERR_ARGUMENT, pm_init(0x40, &info));
	EXPECT_EQ(PM_ERR_NOINIT, on(new_thread(NULL), pm_start));
	EXPECT_TRUE(says(PM_ERR_ARGUMENT, "0x40"));
}

TEST(a_missing_module_is_named)
{
	ASSERT_EQ(0, chroot("/sys/kernel"));
	init(PM_VERIFIED);
	EXPECT_EQ(PM_ERR_NOSUPPORT, set_my_thread());
	EXPECT_TRUE(says(PM_ERR_NOSUPPORT, "modprobe perfmon"));
}

/* Whether the message for @error names root's process @pid. */
static bool blames(int error, pid_t pid)
{
	char words[64];

	snprintf(words, sizeof(words), "user 0, process %d (", pid);
	return says(error, words);
}

TEST(a_refusal_says_which_process_is_in_the_way)
{
	struct worker *owner;

	init(PM_VERIFIED);
	owner = new_process(NULL);
	ASSERT_EQ(0, on(owner, set_system));
	EXPECT_EQ(PM_ERR_BUSY, set_system());
	EXPECT_TRUE(blames(PM_ERR_BUSY, owner->pid));
	EXPECT_EQ(PM_ERR_BUSY, set_my_thread());
	EXPECT_TRUE(blames(PM_ERR_BUSY, owner->pid));
	ASSERT_EQ(0, on(owner, pm_delete_program));

	ASSERT_EQ(0, on(owner, set_my_thread));
	EXPECT_EQ(PM_ERR_BUSY, set_system());
	EXPECT_TRUE(blames(PM_ERR_BUSY, owner->pid));
	finish(owner);
}

TEST(and_whose_context_the_thread_has)
{
	struct worker *thread;

	init(PM_VERIFIED);
	thread = new_thread(NULL);
	ASSERT_EQ(0, on(thread, set_my_thread));
	EXPECT_EQ(PM_ERR_PROGRAMMED, set_my_process());
	EXPECT_TRUE(blames(PM_ERR_PROGRAMMED, getpid()));

	ASSERT_EQ(0, set_my_thread());
	EXPECT_EQ(PM_ERR_PROGRAMMED, set_my_thread());
	EXPECT_TRUE(blames(PM_ERR_PROGRAMMED, getpid()));
	ASSERT_EQ(0, pm_delete_program_mythread());

	self_context();
	EXPECT_EQ(PM_ERR_BUSY, set_my_thread());
	EXPECT_TRUE(blames(PM_ERR_BUSY, getpid()));
	EXPECT_EQ(PM_ERR_BUSY, pm_start_mythread());
	EXPECT_TRUE(blames(PM_ERR_BUSY, getpid()));
}

static int open_perf(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
	};

	return syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
}

TEST(perf_has_the_counters_before_a_set_and_after_a_delete)
{
	int perf = must(open_perf());

	init(PM_VERIFIED);
	expect_from_set(_metadata, PM_ERR_BUSY, program(PM_USER));
	EXPECT_TRUE(says(PM_ERR_BUSY, "perf"));
	close(perf);

	ASSERT_EQ(0, set_my_thread());
	EXPECT_EQ(-1, open_perf());
	EXPECT_EQ(0, pm_delete_program_mythread());
	EXPECT_LE(0, open_perf());
}

/* Only a persistent one is found by its thread, and it has no label. */
TEST(sharing_contexts_are_no_programs_and_in_no_way)
{
	static const uint32_t kinds[] = { 0, PFM_FL_PERSIST };

	init(PM_VERIFIED);
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		int fd = counting_context(PFM_FL_SHARE | kinds[i]);

		load_on(fd, gettid());
		must(pfm_start(fd, NULL));
		EXPECT_EQ(-PM_ERR_NOPROGRAM, thread_count());
		ASSERT_EQ(0, set_my_thread());
		work(2);
		EXPECT_EQ(2, thread_units());
		EXPECT_EQ(PM_ERR_PROGRAMMED, set_my_thread());
		EXPECT_EQ(0, pm_delete_program_mythread());
		EXPECT_EQ(PM_ERR_NOPROGRAM, pm_delete_program_mythread());
		EXPECT_EQ(0, set_system() ?: pm_delete_program());
	}
	/* Nor does it matter that this user may not open root's. */
	drop_privilege();
	EXPECT_EQ(-PM_ERR_NOPROGRAM, thread_count());
}

TEST(a_lack_of_descriptors_is_named)
{
	struct rlimit limit, none;

	init(PM_VERIFIED);
	must(getrlimit(RLIMIT_NOFILE, &limit));
	none = (struct rlimit){ 0, limit.rlim_max };
	must(setrlimit(RLIMIT_NOFILE, &none));
	expect_from_set(_metadata, PM_ERR_RESOURCE, program(PM_USER));
	must(setrlimit(RLIMIT_NOFILE, &limit));
	EXPECT_TRUE(says(PM_ERR_RESOURCE, "open files"));
}

TEST_HARNESS_MAIN
