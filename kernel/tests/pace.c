// SPDX-License-Identifier: GPL-2.0-only
/* Steering a period towards a frequency. */
#include "cpu/pace.h"
#include "fixture.h"

#define INTERVAL 250000ULL

static struct pfm_pace pace_at(u64 period)
{
	return (struct pfm_pace){ .period = period, .interval = INTERVAL };
}

/* Return the samples that it takes to come within 10% of the period @right. */
static unsigned int samples_to_reach(struct pfm_pace *pace, u64 right)
{
	unsigned int n;

	for (n = 0; n < 1000 && abs_diff(pace->period, right) > right / 10; n++)
		pace->period = pfm_pace_steer(pace, pace->period,
					      div64_u64(pace->period * INTERVAL,
							right));
	return n;
}

static void the_right_period_stays(struct kunit *test)
{
	struct pfm_pace pace = pace_at(PERIOD);

	KUNIT_EXPECT_EQ(test, pfm_pace_steer(&pace, PERIOD, INTERVAL), PERIOD);
	KUNIT_EXPECT_EQ(test, pfm_pace_steer(&pace, PERIOD / 4, INTERVAL / 4),
			PERIOD);
	KUNIT_EXPECT_EQ(test, pace.lead, 0);
}

static void a_few_early_samples_change_little(struct kunit *test)
{
	struct pfm_pace pace = pace_at(PERIOD);

	for (int i = 0; i < 7; i++)
		KUNIT_EXPECT_EQ(test, pfm_pace_steer(&pace, PERIOD, 0),
				PERIOD + PERIOD / 8);
	KUNIT_EXPECT_EQ(test, pfm_pace_steer(&pace, PERIOD, 0), 2 * PERIOD);
}

static void any_rate_is_reached_soon(struct kunit *test)
{
	for (unsigned int bits = 1; bits <= 20; bits++) {
		struct pfm_pace pace = pace_at(PERIOD);

		KUNIT_EXPECT_LE(test, samples_to_reach(&pace, PERIOD << bits),
				25 + bits);
		KUNIT_EXPECT_LE(test, samples_to_reach(&pace, PERIOD),
				25 + bits);
	}
}

static void extremes_stay_within_the_limits(struct kunit *test)
{
	struct pfm_pace pace = pace_at(pfm_pmu.min_period);

	KUNIT_EXPECT_EQ(test, pfm_pace_steer(&pace, 0, U64_MAX),
			pfm_pmu.min_period);
	pace = (struct pfm_pace){ .period = BIT_ULL(33),
				  .interval = NSEC_PER_SEC };
	KUNIT_EXPECT_EQ(test, pfm_pace_steer(&pace, U64_MAX, 0), BIT_ULL(33));
	KUNIT_EXPECT_EQ(test, pfm_pace_steer(&pace, U64_MAX, U64_MAX),
			BIT_ULL(32));
}

static struct pfm_ring *load_paced(struct kunit *test)
{
	struct pfm_ring_smpl_arg arg = { PFM_RING_MIN_SIZE };
	struct pfarg_pmr pmr = { .reg_value = NSEC_PER_SEC / INTERVAL };

	pfm_test_format(test, PFM_RING_SMPL_NAME, &arg, sizeof(arg));
	pfm_test_period(test, 0, 0, 0);
	KUNIT_ASSERT_EQ(test, pfm_apply_pace(file_of(test), &pmr), 0);
	pfm_test_load(test);
	return ctx_of(test)->common.buffer->memory +
	       sizeof(struct pfm_ring_smpl_hdr);
}

static void a_late_interrupt_adds_to_the_next_weight(struct kunit *test)
{
	struct pfm_ring *ring = load_paced(test);
	void *data = ctx_of(test)->common.buffer->memory + PAGE_SIZE;
	const struct pfm_ring_sample *second;

	pfm_test_overflow(test, BIT(0), 100 * PERIOD);
	KUNIT_EXPECT_EQ(test, pfm_test_read(test, 0, 0),
			-(u64)pfm_pmu.min_period);
	second = data + ring->head;
	pfm_test_overflow(test, BIT(0), 0);
	KUNIT_EXPECT_EQ(test, second->period,
			100 * PERIOD + pfm_pmu.min_period);
	KUNIT_EXPECT_GE(test, *(u64 *)(second + 1), 100 * PERIOD);
	KUNIT_EXPECT_LE(test, *(u64 *)(second + 1), 102 * PERIOD);
	KUNIT_EXPECT_EQ(test,
			atomic64_read(&ctx_of(test)->common.limits.missed), 0);
}

PFM_SUITE(pace, KUNIT_CASE(the_right_period_stays),
	  KUNIT_CASE(a_few_early_samples_change_little),
	  KUNIT_CASE(any_rate_is_reached_soon),
	  KUNIT_CASE(extremes_stay_within_the_limits),
	  KUNIT_CASE(a_late_interrupt_adds_to_the_next_weight));
