// SPDX-License-Identifier: GPL-2.0-only
/* IBS's periods, in runs that are made up. */
#include "arch/x86/ibs_period.h"
#include "base/limits.h"
#include "fixture.h"

#define EVENTS 16000ULL
#define IN_PMC (PFM_IBS_OP_ENABLE | PFM_IBS_PERIOD(EVENTS))

static const struct pfm_ibs op = { .layout = IBS_OP_LAYOUT,
				   .least_spread = 64 };

struct trial {
	struct pfm_run run;
	struct pfm_program program;
	struct pfm_limits limits;
	u64 pmc;
};

/* Return a run whose PMC and counter are these, with a period of EVENTS. */
static struct pfm_run *run_with(struct kunit *test, u64 pmc, u64 value)
{
	struct trial *trial = kunit_kzalloc(test, sizeof(*trial), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, trial);
	trial->pmc = pmc;
	trial->program.pmcs = &trial->pmc;
	trial->run.program = &trial->program;
	trial->run.limits = &trial->limits;
	trial->run.counters[0] =
		(struct pfm_run_counter){ -value, EVENTS, -value };
	return &trial->run;
}

/* This is what the core makes of the counter after the run. */
static u64 value_after(const struct pfm_run *run)
{
	return run->counters[0].events - run->counters[0].left;
}

static void samples_are_spread_evenly_round_their_distance(struct kunit *test)
{
	struct pfm_run *run = run_with(test, PFM_IBS_OP_ENABLE, -EVENTS);
	u64 sum = 0, least = U64_MAX, most = 0;

	for (u32 nth = 0; nth < 1024; nth++) {
		u64 control = pfm_ibs_control_for(&op, run, EVENTS, nth);
		u64 distance = pfm_ibs_period(&op.layout, control) -
			       pfm_ibs_count(&op.layout, control);

		sum += distance;
		least = min(least, distance);
		most = max(most, distance);
	}
	KUNIT_EXPECT_LE(test, abs((s64)(sum / 1024 - EVENTS)), EVENTS / 100);
	KUNIT_EXPECT_LE(test, least - EVENTS * 7 / 8, EVENTS / 100);
	KUNIT_EXPECT_LE(test, EVENTS * 9 / 8 - most, EVENTS / 100);
}

static void only_a_sample_ends_a_period(struct kunit *test)
{
	struct pfm_run *run = run_with(test, PFM_IBS_OP_ENABLE, -EVENTS);

	pfm_ibs_advance(&op, run, 1000);
	KUNIT_EXPECT_EQ(test, value_after(run), 1000 - EVENTS);
	pfm_ibs_advance(&op, run, EVENTS + 10);
	KUNIT_EXPECT_LE(test, -value_after(run) - 1, EVENTS / 8);
	KUNIT_EXPECT_EQ(test, atomic_read(&run->limits->applied), 0);
	pfm_ibs_overflow(&op, run, EVENTS, 0);
	KUNIT_EXPECT_EQ(test, value_after(run), 0);
}

static void a_dropped_sample_begins_the_period_again(struct kunit *test)
{
	struct pfm_run *run = run_with(test, PFM_IBS_OP_ENABLE, -100ULL);

	pfm_ibs_repeat(&op, run, 100 + 3 * EVENTS);
	KUNIT_EXPECT_EQ(test, value_after(run), -EVENTS);
	KUNIT_EXPECT_EQ(test, run->overflowed, 0);
	KUNIT_EXPECT_EQ(test, atomic64_read(&run->limits->missed), 3);
}

static void a_period_in_the_pmc_keeps_its_count_in_the_pmd(struct kunit *test)
{
	struct pfm_run *run = run_with(test, IN_PMC | PFM_IBS_KERNEL, -77ULL);

	KUNIT_EXPECT_EQ(test, pfm_ibs_distance(&op, run, 0), EVENTS);
	pfm_ibs_advance(&op, run, 1000);
	KUNIT_EXPECT_EQ(test, value_after(run), IN_PMC | 1000ULL << 32);
	KUNIT_EXPECT_EQ(test, pfm_ibs_distance(&op, run, 0), EVENTS - 1000);
	KUNIT_EXPECT_EQ(test, pfm_ibs_distance(&op, run, EVENTS), EVENTS);

	pfm_ibs_overflow(&op, run, EVENTS - 1000,
			 PFM_IBS_OP_ENABLE | IBS_OP_VALID | IBS_PERIOD);
	KUNIT_EXPECT_EQ(test, value_after(run), IN_PMC | IBS_OP_VALID);
	KUNIT_EXPECT_EQ(test, run->overflowed, BIT(0));
	KUNIT_EXPECT_EQ(test, pfm_ibs_distance(&op, run, 0), EVENTS);

	run->throttled = true;
	KUNIT_EXPECT_EQ(test, pfm_ibs_distance(&op, run, 0), 0xffff0);
	KUNIT_EXPECT_EQ(test, atomic_read(&run->limits->applied),
			PFM_LIMIT_RATE);
}

PFM_SUITE(ibs_period,
	  KUNIT_CASE(samples_are_spread_evenly_round_their_distance),
	  KUNIT_CASE(only_a_sample_ends_a_period),
	  KUNIT_CASE(a_dropped_sample_begins_the_period_again),
	  KUNIT_CASE(a_period_in_the_pmc_keeps_its_count_in_the_pmd));
