// SPDX-License-Identifier: MIT
/* Firmware owns general counter 1, as with pmu-firmware=2. */
#include "../module/support/case.h"
#include "machine.h"

#define MSR_SELECT 0x187

static int open_msrs(int cpu)
{
	char path[32];

	snprintf(path, sizeof(path), "/dev/cpu/%d/msr", cpu);
	return must(open(path, O_RDWR));
}

static uint64_t firmware_select(int cpu)
{
	int fd = open_msrs(cpu);
	uint64_t value;

	must(pread(fd, &value, sizeof(value), MSR_SELECT));
	close(fd);
	return value;
}

static void firmware_lets_go(int cpu)
{
	int fd = open_msrs(cpu);
	uint64_t zero = 0;

	must(pwrite(fd, &zero, sizeof(zero), MSR_SELECT));
	close(fd);
}

CASE(firmware_keeps_its_counter)
{
	uint64_t select = firmware_select(1);

	ASSERT_TRUE(select & SELECT_ENABLE);
	EXPECT_REFUSED(pfm_create(0, NULL), EBUSY, "firmware");
	EXPECT_EQ(firmware_select(1), select);
	EXPECT_TRUE(module_is_unused());
}

/* The CPU must come up, and a thread that runs there must hear of the hole. */
CASE(firmware_comes_with_a_new_cpu)
{
	struct pfarg_timed pmd = { .reg_num = PMD_INSNS };
	uint64_t select = firmware_select(1);
	int fd;

	firmware_lets_go(0);
	set_online(1, false);
	fd = self_context();
	EXPECT_TRUE(we_count(fd));
	EXPECT_EQ(info_of(fd).limits, 0);
	set_online(1, true);
	pin_thread(0, 1);
	run_counted(fd, spin, 1000);
	EXPECT_EQ(info_of(fd).limits, PFM_LIMIT_TAKEN);
	must(pfm_read_timed(fd, 0, &pmd, 1));
	EXPECT_EQ(pmd.reg_epoch, 0);
	pin_thread(0, 0);
	must(pfm_read_timed(fd, 0, &pmd, 1));
	EXPECT_NE(pmd.reg_epoch, 0);
	close(fd);
	EXPECT_EQ(firmware_select(1), select);
}

TEST_HARNESS_MAIN
