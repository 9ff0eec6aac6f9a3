// SPDX-License-Identifier: GPL-2.0-only
/*
 * 64-bit counts over the real, narrower counters. Two counters count the same
 * event, and one of them starts just below the carry that is being tested.
 */
#include <asm/perf_event.h>

#include "fixture.h"

#define KERNEL_INSTRUCTIONS \
	(0xc0 | ARCH_PERFMON_EVENTSEL_OS | ARCH_PERFMON_EVENTSEL_ENABLE)

/* Some processors start their counters one at a time. */
#define START_SKEW 200

static void count_from(struct kunit *test, u16 n, u32 flags, u64 value)
{
	struct pfarg_pmr pmc = { n, 0, flags, KERNEL_INSTRUCTIONS };
	struct pfarg_pmr pmd = { n, 0, 0, value };

	KUNIT_ASSERT_EQ(test, pfm_apply_pmc(file_of(test), &pmc), 0);
	KUNIT_ASSERT_EQ(test, pfm_apply_pmd_value(file_of(test), &pmd), 0);
}

static void work(void *unused)
{
	for (int i = 0; i < 10 * PERIOD; i++)
		barrier();
}

/* Count in PMD0 from @first and in PMD1 from 0, and return PMD0's events. */
static u64 run_from(struct kunit *test, u32 flags, u64 first)
{
	u64 events;

	count_from(test, 0, flags, first);
	count_from(test, 1, 0, 0);
	KUNIT_ASSERT_EQ(test, start(test), 0);
	smp_call_function_single(0, work, NULL, true);
	KUNIT_ASSERT_EQ(test, stop(test), 0);

	events = pfm_test_read(test, 0, 0) - first;
	KUNIT_EXPECT_LE(test, abs((s64)(events - pfm_test_read(test, 0, 1))),
			START_SKEW);
	return events;
}

static void through_every_bit(struct kunit *test)
{
	pfm_test_load(test);
	for (int bit = 16; bit < 64; bit++) {
		KUNIT_EXPECT_GT(test, run_from(test, 0, BIT_ULL(bit) - PERIOD),
				10 * PERIOD);
		KUNIT_EXPECT_EQ(test, pfm_test_state(test), PFM_STATE_LOADED);
	}
}

static void out_of_the_top_is_an_overflow(struct kunit *test)
{
	pfm_test_load(test);
	KUNIT_EXPECT_GE(test, run_from(test, 0, -PERIOD), PERIOD);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test),
			PFM_STATE_LOADED | PFM_STATE_MASKED);
}

static void except_in_a_silent_counter(struct kunit *test)
{
	pfm_test_load(test);
	KUNIT_EXPECT_GT(test, run_from(test, PFM_REGFL_NO_EMUL64, -PERIOD),
			10 * PERIOD);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), PFM_STATE_LOADED);
}

PFM_SUITE(carry, KUNIT_CASE(through_every_bit),
	  KUNIT_CASE(out_of_the_top_is_an_overflow),
	  KUNIT_CASE(except_in_a_silent_counter));
