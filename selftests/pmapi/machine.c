// SPDX-License-Identifier: MIT
/* Tests that change the machine for a moment: its memory limit and its CPUs. */
#include <fcntl.h>

#include <kselftest_harness.h>

#include "common.h"

#define USER_MEM_MAX "/sys/kernel/perfmon/user_mem_max"

TEST(totals_say_when_a_thread_was_not_followed)
{
	int limit = must(open(USER_MEM_MAX, O_RDWR));
	char usual[32] = "";
	struct worker *lost;
	pm_data_t data;

	must(read(limit, usual, sizeof(usual) - 1));
	drop_privilege();
	ASSERT_EQ(0, set_my_group());
	must(pwrite(limit, "0", 1, 0));
	lost = new_thread(NULL);
	must(pwrite(limit, usual, strlen(usual), 0));

	work(1);
	work_on(lost, 2);
	EXPECT_EQ(PM_ERR_SHORT, pm_get_data_mygroup(&data));
	EXPECT_TRUE(says(PM_ERR_SHORT, "memory"));
	EXPECT_EQ(1, units(data.accu[INSNS]));
	EXPECT_EQ(-PM_ERR_NOPROGRAM, on(lost, thread_units));
}

TEST(a_cpu_that_comes_online_is_counted)
{
	int last = nr_cpus() - 1, error;
	struct worker *late = new_thread(NULL);

	if (!last)
		SKIP(return, "there is only one CPU");
	pin_thread(0, 0);
	set_online(nth_cpu(last), false);
	error = set_system();
	set_online(nth_cpu(last), true);
	ASSERT_EQ(0, error);

	pin_thread(late->tid, last);
	work(1);
	work_on(late, 2);
	EXPECT_TRUE(system_did(3));
}

int main(int argc, char **argv)
{
	init_and_hold(PM_VERIFIED);
	return test_harness_run(argc, argv);
}
