// SPDX-License-Identifier: MIT
/* The system scope, with and without PM_PROCTREE. */
#include <kselftest_harness.h>

#include "common.h"

#define TREE (PM_PROCTREE | PM_USER)

static int system_mode(void)
{
	pm_prog_t prog;

	return -pm_get_program(&prog) ?: prog.mode.w;
}

TEST(system_data_are_the_sum_over_cpus)
{
	struct worker *stranger = new_process(NULL);
	long long stopped;

	ASSERT_EQ(0, pm_set_program(program(PM_USER)));
	EXPECT_EQ(sysconf(_SC_NPROCESSORS_CONF), sessions("sys"));
	work(1);
	EXPECT_EQ(PM_USER, system_mode());
	EXPECT_EQ(0, system_count());

	EXPECT_EQ(0, pm_start());
	EXPECT_EQ(COUNTING, system_mode());
	for (int cpu = 0; cpu < nr_cpus(); cpu++) {
		pin_thread(stranger->tid, cpu);
		work_on(stranger, 2);
	}
	work(1);
	EXPECT_TRUE(system_did(2 * nr_cpus() + 1));

	EXPECT_EQ(0, pm_stop());
	stopped = system_count();
	work_on(stranger, 1);
	EXPECT_EQ(stopped, system_count());
	EXPECT_EQ(0, pm_reset_data());
	EXPECT_EQ(0, system_count());
	finish(stranger);
}

TEST(a_second_set_needs_a_delete)
{
	int descriptors = open_descriptors();
	pm_prog_t prog;

	ASSERT_EQ(0, set_system());
	work(1);
	EXPECT_TRUE(system_did(1));
	EXPECT_EQ(13, set_system());
	EXPECT_EQ(13, set_tree());
	EXPECT_EQ(0, pm_get_program(&prog));
	EXPECT_EQ(0, memcmp(program(COUNTING), &prog, sizeof(prog)));

	EXPECT_EQ(0, pm_delete_program());
	EXPECT_EQ(PM_ERR_NOPROGRAM, pm_delete_program());
	EXPECT_EQ(0, sessions("sys"));
	EXPECT_EQ(descriptors, open_descriptors());
	EXPECT_EQ(0, set_tree());
}

TEST(kernel_mode_counts_system_calls)
{
	const int calls = 1000, least_in_each = 20;

	ASSERT_EQ(0, pm_set_program(program(PM_KERNEL | PM_COUNT)));
	syscalls(calls);
	EXPECT_LT(calls * least_in_each, system_count());
}

TEST(only_root_counts_the_system)
{
	drop_privilege();
	EXPECT_EQ(PM_ERR_PERMISSION, set_system());
	EXPECT_TRUE(says(PM_ERR_PERMISSION, "CAP_PERFMON"));
	EXPECT_EQ(PM_ERR_NOPROGRAM, pm_start());
}

TEST(one_process_owns_the_system)
{
	struct worker *child;

	ASSERT_EQ(0, set_system());
	child = new_process(NULL);
	EXPECT_EQ(PM_ERR_BUSY, on(child, set_system));
	EXPECT_EQ(PM_ERR_NOPROGRAM, on(child, pm_stop));
	EXPECT_EQ(PM_ERR_NOPROGRAM, on(child, pm_delete_program));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, on(child, system_units));
	EXPECT_EQ(COUNTING, system_mode());

	EXPECT_EQ(0, on(new_thread(NULL), pm_delete_program));
	EXPECT_EQ(0, on(child, set_system));
	finish(child);
}

TEST(the_program_ends_with_its_owner)
{
	struct worker *owner = new_process(NULL);

	EXPECT_EQ(0, on(owner, set_system));
	finish(owner);
	EXPECT_EQ(0, set_system());
}

TEST(system_and_threads_exclude_each_other)
{
	struct worker *first = new_process(NULL), *last = new_process(NULL);

	ASSERT_EQ(0, set_system());
	EXPECT_EQ(PM_ERR_BUSY, on(first, set_my_thread));
	EXPECT_EQ(PM_ERR_BUSY, on(first, set_my_group));
	EXPECT_EQ(PM_ERR_BUSY, on(first, set_tree));
	EXPECT_EQ(0, pm_delete_program());

	EXPECT_EQ(0, on(first, set_my_thread));
	EXPECT_EQ(0, on(last, set_my_group));
	EXPECT_EQ(PM_ERR_BUSY, set_system());
	EXPECT_EQ(0, on(first, pm_delete_program_mythread));
	EXPECT_EQ(PM_ERR_BUSY, set_system());
	finish(last);
	EXPECT_EQ(0, set_system());
	finish(first);
}

TEST(a_refused_set_leaves_no_cpu_taken)
{
	int fd = counting_context(PFM_FL_SYSTEM_WIDE);

	load_on(fd, nth_cpu(nr_cpus() - 1));
	EXPECT_EQ(PM_ERR_BUSY, set_system());
	EXPECT_EQ(1, sessions("sys"));
	EXPECT_EQ(PM_ERR_NOPROGRAM, pm_start());
}

TEST(a_tree_is_the_process_and_its_future_descendants)
{
	struct worker *elder_thread, *elder_child, *child, *grandchild;

	drop_privilege();
	elder_child = new_process(NULL);
	elder_thread = new_thread(NULL);
	ASSERT_EQ(0, set_tree());
	child = new_process(elder_thread);
	grandchild = new_process(child);

	work(1);
	work_on(elder_thread, 1);
	work_on(child, 1);
	work_on(new_thread(child), 1);
	work_on(grandchild, 1);
	work_on(elder_child, 8);
	finish(grandchild);
	EXPECT_EQ(5, system_units());
	EXPECT_EQ(TREE | PM_COUNT, system_mode());
	EXPECT_EQ(PM_ERR_NOPROGRAM, on(child, pm_stop));
	finish(child);
	finish(elder_child);
}

TEST(a_tree_starts_stops_and_resets_as_one)
{
	struct worker *child;

	drop_privilege();
	ASSERT_EQ(0, pm_set_program(program(TREE)));
	child = new_process(NULL);
	work_on(child, 8);
	EXPECT_EQ(0, system_count());

	EXPECT_EQ(0, pm_start());
	work(1);
	work_on(child, 2);
	EXPECT_EQ(0, pm_stop());
	work_on(child, 8);
	EXPECT_EQ(3, system_units());
	EXPECT_EQ(0, pm_reset_data());
	EXPECT_EQ(0, system_count());

	EXPECT_EQ(0, pm_start());
	work_on(child, 1);
	finish(child);
	EXPECT_EQ(1, system_units());
}

TEST(a_tree_excludes_thread_programs_within_it)
{
	struct worker *outsider = new_process(NULL), *child;

	EXPECT_EQ(0, set_my_thread());
	EXPECT_EQ(PM_ERR_BUSY, set_tree());
	EXPECT_EQ(0, pm_delete_program_mythread());

	ASSERT_EQ(0, set_tree());
	child = new_process(NULL);
	EXPECT_EQ(PM_ERR_BUSY, set_my_thread());
	EXPECT_EQ(PM_ERR_BUSY, on(child, set_my_thread));
	EXPECT_EQ(PM_ERR_BUSY, on(child, set_tree));
	EXPECT_EQ(PM_ERR_BUSY, on(outsider, set_system));
	EXPECT_EQ(0, on(outsider, set_my_thread));

	EXPECT_EQ(0, pm_delete_program());
	EXPECT_EQ(0, on(child, set_my_thread));
	finish(child);
	finish(outsider);
}

int main(int argc, char **argv)
{
	init_and_hold(PM_VERIFIED);
	return test_harness_run(argc, argv);
}
