// SPDX-License-Identifier: MIT
/*
 * Firmware owns general counter 1, as with pmu-firmware=2. Linux itself
 * overwrites it on CPU 0.
 */
#include "../module/support/case.h"
#include "machine.h"

#define MSR_SELECT 0x186

static uint64_t read_msr(int cpu, uint32_t msr)
{
	char path[32];
	uint64_t value;
	int fd;

	snprintf(path, sizeof(path), "/dev/cpu/%d/msr", cpu);
	fd = must(open(path, O_RDONLY));
	must(pread(fd, &value, sizeof(value), msr));
	close(fd);
	return value;
}

CASE(firmware_keeps_its_counter)
{
	uint64_t select = read_msr(1, MSR_SELECT + 1);

	ASSERT_TRUE(select & SELECT_ENABLE);
	EXPECT_REFUSED(pfm_create(0, NULL), EBUSY, "firmware");
	EXPECT_EQ(read_msr(1, MSR_SELECT + 1), select);
	EXPECT_TRUE(module_is_unused());
}

/* The CPU must come up, and a thread that runs there must hear of the hole. */
CASE(firmware_comes_with_a_new_cpu)
{
	uint64_t select = read_msr(1, MSR_SELECT + 1);
	int fd;

	set_online(1, false);
	fd = self_context();
	EXPECT_TRUE(we_count(fd));
	EXPECT_EQ(info_of(fd).limits, 0);
	set_online(1, true);
	pin_thread(0, 1);
	run_counted(fd, spin, 1000);
	EXPECT_EQ(info_of(fd).limits, PFM_LIMIT_TAKEN);
	close(fd);
	EXPECT_EQ(read_msr(1, MSR_SELECT + 1), select);
}

TEST_HARNESS_MAIN
