// SPDX-License-Identifier: MIT
/* The mythread scope: programming, inheritance and the fast read. */
#include <kselftest_harness.h>

#include "common.h"

TEST(anyone_can_start_stop_and_reset)
{
	drop_privilege();
	ASSERT_EQ(0, pm_set_program_mythread(program(PM_USER)));
	work(1);
	EXPECT_EQ(0, thread_counting());
	EXPECT_EQ(0, thread_count());

	EXPECT_EQ(0, pm_start_mythread());
	EXPECT_EQ(0, pm_start_mythread());
	work(2);
	EXPECT_EQ(1, thread_counting());
	EXPECT_EQ(2, thread_units());
	work(1);
	EXPECT_EQ(0, pm_stop_mythread());
	EXPECT_EQ(0, pm_stop_mythread());
	work(4);
	EXPECT_EQ(0, thread_counting());
	EXPECT_EQ(3, thread_units());

	EXPECT_EQ(0, pm_reset_data_mythread());
	EXPECT_EQ(0, thread_count());
	EXPECT_EQ(0, pm_start_mythread());
	work(1);
	EXPECT_EQ(0, pm_reset_data_mythread());
	work(2);
	EXPECT_EQ(2, thread_units());
}

TEST(count_starts_at_once)
{
	ASSERT_EQ(0, set_my_thread());
	work(2);
	EXPECT_EQ(2, thread_units());
	EXPECT_EQ(1, thread_counting());
}

TEST(both_modes_default_to_off)
{
	ASSERT_EQ(0, pm_set_program_mythread(program(PM_COUNT)));
	syscalls(100);
	EXPECT_EQ(0, thread_count());
}

TEST(a_program_may_count_nothing)
{
	pm_data_t data, zero = { 0 };

	ASSERT_EQ(0, pm_set_program_mythread(program_of(0, NULL, COUNTING)));
	work(1);
	memset(&data, 0xff, sizeof(data));
	EXPECT_EQ(0, pm_get_data_mythread(&data));
	EXPECT_EQ(0, memcmp(&zero, &data, sizeof(data)));
}

TEST(kernel_mode_counts_system_calls)
{
	const int calls = 1000, least_in_each = 20;
	int kernel;

	ASSERT_EQ(0, pm_set_program_mythread(program(PM_KERNEL | PM_COUNT)));
	syscalls(calls);
	kernel = thread_count();
	EXPECT_LT(calls * least_in_each, kernel);
	work(50);
	EXPECT_GT(50 * UNIT, thread_count() - kernel);

	EXPECT_EQ(0, pm_delete_program_mythread());
	ASSERT_EQ(0, pm_set_program_mythread(program(PM_KERNEL | COUNTING)));
	syscalls(calls);
	work(5);
	EXPECT_LT(5 * UNIT + calls * least_in_each, thread_count());
}

TEST(kernel_mode_needs_the_capability)
{
	drop_privilege();
	EXPECT_EQ(PM_ERR_PERMISSION,
		  pm_set_program_mythread(program(PM_KERNEL | COUNTING)));
	EXPECT_TRUE(says(PM_ERR_PERMISSION, "CAP_PERFMON"));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, thread_count());
}

TEST(get_program_returns_what_was_set)
{
	pm_prog_t set = *program(PM_USER | 9 << THRESH_SHIFT_MODE), got, junk;

	set.events[0] = listed(0, "PM_CYC")->event_id;
	junk = set;
	for (int i = info.maxpmcs; i < MAX_COUNTERS; i++)
		junk.events[i] = 12345;
	ASSERT_EQ(0, pm_set_program_mythread(&junk));
	EXPECT_EQ(0, pm_get_program_mythread(&got));
	EXPECT_EQ(0, memcmp(&set, &got, sizeof(got)));
}

TEST(a_second_set_needs_a_delete)
{
	int descriptors = open_descriptors();

	ASSERT_EQ(0, set_my_thread());
	work(1);
	EXPECT_EQ(13, set_my_thread());
	EXPECT_EQ(13, set_my_group());
	EXPECT_EQ(0, pm_stop_mythread());
	EXPECT_LE(UNIT, thread_count());

	EXPECT_EQ(0, pm_delete_program_mythread());
	EXPECT_EQ(PM_ERR_NOPROGRAM, pm_delete_program_mythread());
	EXPECT_EQ(descriptors, open_descriptors());
	EXPECT_EQ(0, sessions("task"));
	EXPECT_EQ(0, set_my_thread());
	work(2);
	EXPECT_EQ(2, thread_units());
}

TEST(totals_follow_the_thread_across_switches)
{
	struct worker *rival = new_thread(NULL);

	pin_thread(rival->tid, 0);
	EXPECT_EQ(0, on(rival, set_my_thread));
	ASSERT_EQ(0, set_my_thread());
	for (int i = 1; i <= 6; i++) {
		pin_thread(0, i);
		work(1);
		work_on(rival, 2);
		EXPECT_EQ(i, thread_units());
	}
	EXPECT_EQ(12, on(rival, thread_units));
}

TEST(new_threads_inherit_with_zero_totals)
{
	struct worker *elder = new_thread(NULL), *on_child, *off_child,
		      *grandchild;

	ASSERT_EQ(0, set_my_thread());
	work(1);
	on_child = new_thread(NULL);
	EXPECT_EQ(0, pm_stop_mythread());
	off_child = new_thread(NULL);
	grandchild = new_thread(on_child);

	work_on(on_child, 2);
	work_on(off_child, 3);
	work_on(grandchild, 4);
	EXPECT_EQ(1, thread_units());
	EXPECT_EQ(2, on(on_child, thread_units));
	EXPECT_EQ(1, on(on_child, thread_counting));
	EXPECT_EQ(0, on(off_child, thread_count));
	EXPECT_EQ(0, on(off_child, thread_counting));
	EXPECT_EQ(4, on(grandchild, thread_units));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, on(elder, thread_units));

	EXPECT_EQ(0, on(off_child, pm_start_mythread));
	work_on(off_child, 1);
	EXPECT_EQ(1, on(off_child, thread_units));
}

TEST(an_inherited_program_is_the_threads_own)
{
	struct worker *child, *sibling;

	ASSERT_EQ(0, set_my_thread());
	child = new_thread(NULL);
	sibling = new_thread(NULL);
	EXPECT_EQ(0, pm_delete_program_mythread());
	EXPECT_EQ(-PM_ERR_NOPROGRAM, on(new_thread(NULL), thread_units));

	work_on(child, 1);
	EXPECT_EQ(1, on(child, thread_units));
	EXPECT_EQ(13, on(child, set_my_thread));
	EXPECT_EQ(0, on(child, pm_delete_program_mythread));
	EXPECT_EQ(0, on(child, set_my_thread));
	work_on(child, 2);
	work_on(sibling, 3);
	EXPECT_EQ(2, on(child, thread_units));
	EXPECT_EQ(3, on(sibling, thread_units));
}

TEST(a_threads_program_is_no_group)
{
	ASSERT_EQ(0, set_my_thread());
	EXPECT_EQ(PM_ERR_NOGROUP, pm_start_mygroup());
	EXPECT_EQ(PM_ERR_NOGROUP, pm_stop_mygroup());
	EXPECT_EQ(PM_ERR_NOGROUP, pm_reset_data_mygroup());
	EXPECT_EQ(PM_ERR_NOGROUP, pm_delete_program_mygroup());
	EXPECT_EQ(-PM_ERR_NOGROUP, group_units());
	EXPECT_EQ(-PM_ERR_NOGROUP, group_counting());
	EXPECT_EQ(1, thread_counting());
}

TEST(a_forked_child_has_no_program)
{
	int descriptors = open_descriptors();
	struct worker *child;

	ASSERT_EQ(0, set_my_thread());
	EXPECT_EQ(0, on(new_thread(NULL), thread_units));
	child = new_process(NULL);
	EXPECT_EQ(descriptors, on(child, open_descriptors));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, on(child, thread_units));
	EXPECT_EQ(0, on(child, set_my_thread));
	work_on(child, 2);
	EXPECT_EQ(2, on(child, thread_units));
	EXPECT_EQ(0, pm_stop_mythread());
	EXPECT_GT(UNIT, thread_count());
	finish(child);
}

TEST(exit_deletes_the_program)
{
	struct worker *thread = new_thread(NULL);
	int descriptors = open_descriptors();

	EXPECT_EQ(0, on(thread, set_my_thread));
	EXPECT_EQ(1, sessions("task"));
	finish(thread);
	EXPECT_EQ(0, sessions("task"));
	EXPECT_EQ(descriptors, open_descriptors());
}

TEST(threads_share_one_descriptor)
{
	int descriptors = open_descriptors();

	ASSERT_EQ(0, set_my_thread());
	for (int i = 0; i < 20; i++)
		EXPECT_EQ(0, on(new_thread(NULL), thread_units));
	EXPECT_EQ(descriptors + 1, open_descriptors());
}

TEST(other_contexts_are_left_alone)
{
	const uint32_t kinds[] = { 0, PFM_FL_PERSIST };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		int fd = counting_context(kinds[i]);

		load_on(fd, gettid());
		EXPECT_EQ(PM_ERR_BUSY, set_my_thread());
		EXPECT_EQ(PM_ERR_BUSY, pm_delete_program_mythread());
		EXPECT_EQ(1, sessions("task"));
		must(pfm_unload_context(fd));
	}
}

/* The fewest instructions from one read to the next. */
static int cost_of_a_read(void)
{
	long long least = UNIT;
	pm_data_t first, second;

	for (int i = 0; i < 20; i++) {
		if (pm_get_data_mythread(&first) ||
		    pm_get_data_mythread(&second))
			return -1;
		if (second.accu[INSNS] - first.accu[INSNS] < least)
			least = second.accu[INSNS] - first.accu[INSNS];
	}
	return least;
}

TEST(own_reads_stay_out_of_the_kernel)
{
	ASSERT_EQ(0, pm_set_program_mythread(program(PM_KERNEL | PM_COUNT)));
	syscalls(1);
	EXPECT_LT(0, thread_count());
	EXPECT_EQ(0, cost_of_a_read());
	EXPECT_EQ(0, on(new_thread(NULL), cost_of_a_read));
}

TEST(own_reads_agree_with_the_kernels)
{
	pm_data_t fast, slow;
	pm_prog_t *prog = program(COUNTING);

	prog->events[0] = listed(0, "branches")->event_id;
	ASSERT_EQ(0, pm_set_program_mythread(prog));
	work(1);
	EXPECT_EQ(0, pm_stop_mythread());
	EXPECT_EQ(0, pm_get_data_mythread(&fast));
	EXPECT_EQ(0, pm_get_data_thread(getpid(), gettid(), &slow));
	EXPECT_EQ(0, memcmp(&fast, &slow, sizeof(fast)));
	EXPECT_EQ(1, units(fast.accu[INSNS]));
}

static volatile int seen_in_handler;

static void read_in_handler(int signal __attribute__((unused)))
{
	seen_in_handler = thread_units();
}

TEST(a_signal_handler_can_read)
{
	ASSERT_EQ(0, set_my_thread());
	signal(SIGUSR1, read_in_handler);
	work(2);
	raise(SIGUSR1);
	EXPECT_EQ(2, seen_in_handler);
}

int main(int argc, char **argv)
{
	init_and_hold(PM_VERIFIED);
	return test_harness_run(argc, argv);
}
