// SPDX-License-Identifier: MIT
/*
 * Offcore response and the front-end register, from Haswell on.
 */
#include "kselftest_harness.h"
#include "msr.h"
#include "perf.h"

#define TURNS 100000

#define DEMAND_READS 0x10001
#define DEMAND_RFOS  0x10002

/* clang-format off */
static const struct core {
	const char *cpus, *option;
	bool small;
	uint16_t offcore[2];
	uint64_t offcore_bits[2];
	struct {
		uint16_t event;
		uint32_t bits;
	} frontend[4];
} cores[] = {
	{ "haswell", "model=42", false, { 0x01b7, 0x01bb }, { 0x3f807f8fff, 0x3f807f8fff }, {} },
	{ "haswell", "", false, { 0x01b7, 0x01bb }, { 0x3fffff8fff, 0x3fffff8fff }, {} },
	{ "skylake", "model=126", false, { 0x01b7, 0x01bb }, { 0x3fffffbfff, 0x3fffffbfff },
	  { { 0x01c6, 0x7fff17 } } },
	{ "skylake", "", false, { 0x01b7, 0x01bb }, { 0x3fffff8fff, 0x3fffff8fff },
	  { { 0x01c6, 0x7fff17 } } },
	{ "sapphire-rapids alder-lake", "", false, { 0x012a, 0x012b },
	  { 0x3fffffffff, 0x3fffffffff },
	  { { 0x01c6, 0x7fff1f }, { 0x40ad, 0x7 }, { 0x04c2, 0x8 } } },
	{ "lunar-lake", "", false, { 0x012a, 0x012b }, { 0xfffffffffff, 0xfffffffffff },
	  { { 0x03c6, 0x7fff1f }, { 0x02c6, 0x9 }, { 0x40ad, 0xf }, { 0x04c2, 0x8 } } },
	{ "alder-lake", "", true, { 0x01b7, 0x02b7 }, { 0x8003f03fffffffff, 0x3f03fffffffff }, {} },
	{ "lunar-lake", "", true, { 0x01b7, 0x02b7 }, { 0x800ff3ffffffffff, 0xff3ffffffffff }, {} },
};
/* clang-format on */

static const struct core *core_of(int cpu)
{
	const struct core *core = cores;

	while (!cpu_is(core->cpus) || !model_has(core->option) ||
	       core->small != cpu)
		core++;
	return core;
}

static struct perf_event_attr qualified(uint16_t event, uint64_t value)
{
	struct perf_event_attr attr = on_core(event);

	attr.config1 = value;
	return attr;
}

/* The code around the loop is about a thousandth of it. */
static bool follows_the_rule(int64_t count, int cpu, uint16_t event,
			     uint64_t value)
{
	int64_t expected = synthetic(LOOP_INSNS * TURNS, event,
				     value + cpu * SMALL_CORE_QUALIFIER);

	return llabs(count - expected) < 100;
}

/* Linux knows the valid bits too: it takes all of them, and no other. */
static void check_event(struct __test_metadata *_metadata, int cpu,
			uint16_t event, uint64_t bits)
{
	EXPECT_TRUE(follows_the_rule(perf_count(qualified(event, bits), loop,
						TURNS),
				     cpu, event, bits))
	TH_LOG("CPU %d, event %#x", cpu, event);
	EXPECT_EQ(-1, perf_try(qualified(event, bits | (bits + 1)), -1, -1));
	EXPECT_EQ(0, perf_count(qualified(event, 0), loop, TURNS));
}

TEST(each_event_depends_on_its_register)
{
	for (int cpu = 0; move_to_kind(cpu); cpu++) {
		const struct core *core = core_of(cpu);

		for (int i = 0; i < 2; i++)
			check_event(_metadata, cpu, core->offcore[i],
				    core->offcore_bits[i]);
		for (int i = 0; i < 4 && core->frontend[i].event; i++)
			check_event(_metadata, cpu, core->frontend[i].event,
				    core->frontend[i].bits);
	}
}

TEST(offcore_response_needs_a_request_and_a_response)
{
	for (int cpu = 0; move_to_kind(cpu); cpu++) {
		uint16_t event = core_of(cpu)->offcore[0];

		EXPECT_EQ(0,
			  perf_count(qualified(event, 0x00101), loop, TURNS));
		EXPECT_EQ(0,
			  perf_count(qualified(event, 0x10000), loop, TURNS));
	}
}

/* perf gives the second value the other register, and the other event. */
TEST(both_offcore_registers_count_at_once)
{
	for (int cpu = 0; move_to_kind(cpu); cpu++) {
		const uint16_t *events = core_of(cpu)->offcore;
		int first =
			perf_open(qualified(events[0], DEMAND_READS), -1, -1);
		int second =
			perf_open(qualified(events[0], DEMAND_RFOS), -1, first);

		EXPECT_TRUE(follows_the_rule(perf_run(first, loop, TURNS), cpu,
					     events[0], DEMAND_READS));
		EXPECT_TRUE(follows_the_rule(perf_read(second), cpu, events[1],
					     DEMAND_RFOS));
		close(second);
		close(first);
	}
}

TEST(other_bits_fault)
{
	for (int cpu = 0; move_to_kind(cpu); cpu++) {
		const struct core *core = core_of(cpu);

		msr_use(cpu);
		EXPECT_EQ(core->offcore_bits[0], writable_bits(MSR_OFFCORE));
		EXPECT_EQ(core->offcore_bits[1],
			  writable_bits(MSR_OFFCORE + 1));
		EXPECT_EQ(core->frontend[0].bits, writable_bits(MSR_FRONTEND));
	}
}

/* CPUs 0 and 1 must be the threads of a core. */
TEST(each_thread_has_its_own_registers)
{
	static const uint32_t msrs[] = { MSR_OFFCORE, MSR_OFFCORE + 1,
					 MSR_FRONTEND, MSR_LBR_SELECT };

	for (size_t i = 0; i < ARRAY_SIZE(msrs); i++) {
		for (int cpu = 0; cpu < 2; cpu++) {
			msr_use(cpu);
			wrmsr(msrs[i], 1 + cpu);
		}
		msr_use(0);
		EXPECT_EQ(1, rdmsr(msrs[i]));
	}
}

TEST_HARNESS_MAIN
