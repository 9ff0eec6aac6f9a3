// SPDX-License-Identifier: GPL-2.0-only
/* Defining event sets, and switching by overflow. */
#include "fixture.h"

static int create(struct kunit *test, u16 id, u32 flags, u64 timeout)
{
	struct pfarg_setdesc desc = { id, 0, flags, timeout };

	return pfm_apply_create_set(file_of(test), &desc);
}

static void they_rotate_by_ascending_id(struct kunit *test)
{
	const u16 ids[] = { 0, 3, 700, U16_MAX };
	struct pfarg_setdesc doomed = { 5 };
	const struct pfm_set *set;

	for (int i = ARRAY_SIZE(ids) - 1; i; i--)
		KUNIT_EXPECT_EQ(test, create(test, ids[i], 0, 0), 0);
	KUNIT_EXPECT_EQ(test, create(test, doomed.set_id, 0, 0), 0);
	KUNIT_EXPECT_EQ(test, pfm_apply_delete_set(file_of(test), &doomed), 0);
	EXPECT_REFUSED(test, pfm_apply_delete_set(file_of(test), &doomed),
		       -EINVAL, "no set 5");

	pfm_test_load(test);
	set = ctx_of(test)->member->set;
	for (int i = 0; i <= ARRAY_SIZE(ids); i++, set = set->next)
		KUNIT_EXPECT_EQ(test, set->id, ids[i % ARRAY_SIZE(ids)]);
	EXPECT_REFUSED(test, create(test, 1, 0, 0), -EBUSY, "loaded");
}

static void their_number_is_limited(struct kunit *test)
{
	for (int id = 1; id < PFM_MAX_SETS; id++)
		KUNIT_ASSERT_EQ(test, create(test, id, 0, 0), 0);
	EXPECT_REFUSED(test, create(test, PFM_MAX_SETS, 0, 0), -ENOSPC, "1024");
	KUNIT_EXPECT_EQ(test, create(test, 1, 0, 0), 0);
}

static void time_outs(struct kunit *test)
{
	u64 tick = hrtimer_resolution;

	EXPECT_REFUSED(test, create(test, 0, PFM_SETFL_TIME_SWITCH, 0), -EINVAL,
		       "time-out");
	KUNIT_EXPECT_EQ(test, create(test, 0, PFM_SETFL_TIME_SWITCH, tick), 0);
	KUNIT_EXPECT_EQ(test, ctx_of(test)->sets[0]->timeout,
			max_t(u64, tick, PFM_MIN_TIMEOUT));
}

static void switch_after(struct kunit *test, u64 overflows, u32 flags)
{
	struct pfarg_pmd pmd = { .reg_flags = flags,
				 .reg_short_reset = -PERIOD,
				 .reg_ovfl_switch_cnt = overflows };

	KUNIT_ASSERT_EQ(test, create(test, 0, PFM_SETFL_OVFL_SWITCH, 0), 0);
	KUNIT_ASSERT_EQ(test, create(test, 1, 0, 0), 0);
	KUNIT_ASSERT_EQ(test, pfm_apply_pmd_v2(file_of(test), &pmd), 0);
	pfm_test_load(test);
}

static void the_last_overflow_switches(struct kunit *test)
{
	switch_after(test, 3, 0);
	for (int i = 0; i < 3; i++) {
		KUNIT_EXPECT_EQ(test, ctx_of(test)->member->set->id, 0);
		pfm_test_overflow(test, BIT(0), 0);
	}
	KUNIT_EXPECT_EQ(test, ctx_of(test)->member->set->id, 1);
	KUNIT_EXPECT_EQ(test, ctx_of(test)->sets[1]->tally->runs, 1);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), PFM_STATE_LOADED);
	KUNIT_EXPECT_EQ(test, pfm_test_read(test, 0, 0), -PERIOD);
}

static void a_masked_switch_waits(struct kunit *test)
{
	switch_after(test, 1, PFM_REGFL_OVFL_NOTIFY);
	pfm_test_overflow(test, BIT(0), 0);
	KUNIT_EXPECT_EQ(test, ctx_of(test)->member->set->id, 0);
	KUNIT_EXPECT_EQ(test, restart(test), 0);
	KUNIT_EXPECT_EQ(test, ctx_of(test)->member->set->id, 1);
}

PFM_SUITE(sets, KUNIT_CASE(they_rotate_by_ascending_id),
	  KUNIT_CASE(their_number_is_limited), KUNIT_CASE(time_outs),
	  KUNIT_CASE(the_last_overflow_switches),
	  KUNIT_CASE(a_masked_switch_waits));
