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

static void set_online(int cpu, bool online)
{
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online",
		 cpu);
	fd = must(open(path, O_WRONLY));
	must(write(fd, online ? "1" : "0", 1));
	close(fd);
}

TEST(an_offline_cpu_is_left_out)
{
	int cpus = sysconf(_SC_NPROCESSORS_ONLN), last = nr_cpus() - 1, error;
	struct worker *late = new_thread(NULL);

	if (!last)
		SKIP(return, "there is only one CPU");
	pin_thread(0, 0);
	set_online(nth_cpu(last), false);
	error = pm_set_program(program(PM_USER));
	set_online(nth_cpu(last), true);
	ASSERT_EQ(0, error);
	EXPECT_EQ(cpus - 1, sessions("sys"));

	pin_thread(late->tid, last);
	EXPECT_EQ(0, pm_start());
	work(1);
	work_on(late, 2);
	EXPECT_TRUE(system_did(1));
}

int main(int argc, char **argv)
{
	init_and_hold(PM_VERIFIED);
	return test_harness_run(argc, argv);
}
