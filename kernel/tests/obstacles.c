// SPDX-License-Identifier: GPL-2.0-only
/* Who counts in spite of each obstacle, and what the others are told. */
#include "arch/x86/x86.h"
#include "cpu/counters.h"
#include "cpu/interrupt.h"
#include "cpu/obstacles.h"
#include "fixture.h"

#define INSTRUCTIONS (0xc0 | SELECT_USER | SELECT_ENABLE)

static void write_pmc(struct kunit *test, u16 pmc, u64 value)
{
	struct pfarg_pmr pmr = { pmc, .reg_value = value };

	KUNIT_ASSERT_EQ(test, pfm_apply_pmc(file_of(test), &pmr), 0);
}

/* Return a made-up CPU, whose member uses counter 0 and has this obstacle. */
static struct pfm_cpu *cpu_with(struct kunit *test, enum pfm_obstacle obstacle)
{
	struct pfm_cpu *cpu = kunit_kzalloc(test, sizeof(*cpu), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, cpu);
	write_pmc(test, 0, INSTRUCTIONS);
	pfm_test_load(test);
	cpu->member = ctx_of(test)->member;
	cpu->obstacles = BIT(obstacle);
	return cpu;
}

static int limits(struct kunit *test)
{
	return atomic_read(&ctx_of(test)->common.limits.applied);
}

static void firmware_hinders_only_those_who_need_its_counter(struct kunit *test)
{
	struct pfm_cpu *cpu = cpu_with(test, PFM_OBSTACLE_FIRMWARE);

	cpu->firmware = BIT(1);
	KUNIT_EXPECT_TRUE(test, pfm_cpu_may_count(cpu, cpu->member));
	KUNIT_EXPECT_EQ(test, limits(test), 0);
	cpu->firmware = BIT(0);
	KUNIT_EXPECT_FALSE(test, pfm_cpu_may_count(cpu, cpu->member));
	KUNIT_EXPECT_EQ(test, limits(test), PFM_LIMIT_TAKEN);
	KUNIT_EXPECT_TRUE(test, pfm_misses_events(cpu->member));
}

static void the_end_of_a_switch_is_awaited_in_silence(struct kunit *test)
{
	struct pfm_cpu *cpu = cpu_with(test, PFM_OBSTACLE_SWITCH);

	cpu->obstacles |= BIT(PFM_OBSTACLE_TAKEN);
	KUNIT_EXPECT_FALSE(test, pfm_cpu_may_count(cpu, cpu->member));
	KUNIT_EXPECT_EQ(test, limits(test), 0);
	cpu->obstacles = BIT(PFM_OBSTACLE_TAKEN);
	KUNIT_EXPECT_FALSE(test, pfm_cpu_may_count(cpu, cpu->member));
	KUNIT_EXPECT_EQ(test, limits(test), PFM_LIMIT_TAKEN);
}

static void a_cpu_counts_its_guests_unless_it_samples(struct kunit *test)
{
	struct pfm_cpu *cpu = cpu_with(test, PFM_OBSTACLE_GUEST);

	KUNIT_EXPECT_TRUE(test, pfm_cpu_may_count(cpu, cpu->member));
	pfm_test_period(test, 0, 0, PFM_REGFL_OVFL_NOTIFY);
	KUNIT_EXPECT_FALSE(test, pfm_cpu_may_count(cpu, cpu->member));
	KUNIT_EXPECT_EQ(test, limits(test), PFM_LIMIT_GUEST);
}

/* Store what PEBS_ENABLE holds with a guest, and then without one. */
static void visit_guest(void *info)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();
	u64 *enable = info;

	for (int i = 0; i < 2; i++) {
		pfm_cpu_pause(cpu, NULL);
		__change_bit(PFM_OBSTACLE_GUEST, &cpu->obstacles);
		pfm_cpu_resume(cpu);
		enable[i] = native_rdmsrq(MSR_IA32_PEBS_ENABLE);
	}
	pfm_cpu_leave(cpu);
}

/* No emulated processor has both PEBS and KVM, so the guest is made up. */
static void pebs_is_off_while_there_is_a_guest(struct kunit *test)
{
	unsigned int pmc = 0;
	u64 enable[2];

	while (pmc < pfm_pmu.nr_pmcs &&
	       pfm_pmu.pmcs[pmc].addr != MSR_IA32_PEBS_ENABLE)
		pmc++;
	write_pmc(test, 0, INSTRUCTIONS);
	write_pmc(test, pmc, BIT(0));
	pfm_test_load(test);
	KUNIT_ASSERT_EQ(test, start(test), 0);
	smp_call_function_single(0, visit_guest, enable, true);
	KUNIT_EXPECT_EQ(test, enable[0], 0);
	KUNIT_EXPECT_EQ(test, enable[1], BIT(0));
	KUNIT_EXPECT_EQ(test, limits(test), PFM_LIMIT_GUEST);
}

PFM_SUITE(obstacles,
	  KUNIT_CASE(firmware_hinders_only_those_who_need_its_counter),
	  KUNIT_CASE(the_end_of_a_switch_is_awaited_in_silence),
	  KUNIT_CASE(a_cpu_counts_its_guests_unless_it_samples),
	  KUNIT_CASE(pebs_is_off_while_there_is_a_guest));
