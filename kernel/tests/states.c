// SPDX-License-Identifier: GPL-2.0-only
/* Unloaded, stopped, started and masked, and the moves between them. */
#include "context/session.h"
#include "fixture.h"

#define STOPPED PFM_STATE_LOADED
#define STARTED (PFM_STATE_LOADED | PFM_STATE_STARTED)

static void load_start_stop_unload(struct kunit *test)
{
	EXPECT_REFUSED(test, start(test), -EINVAL, "not loaded");
	EXPECT_REFUSED(test, stop(test), -EINVAL, "not loaded");
	pfm_test_load(test);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), STOPPED);
	KUNIT_EXPECT_EQ(test, start(test), 0);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), STARTED);
	KUNIT_EXPECT_EQ(test, stop(test), 0);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), STOPPED);

	KUNIT_EXPECT_EQ(test, start(test), 0);
	pfm_unload(ctx_of(test));
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), 0);
	KUNIT_EXPECT_EQ(test, pfm_sys_sessions, 0);
	pfm_test_load(test);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), STOPPED);
}

static void a_restart_unmasks_and_keeps_the_skid(struct kunit *test)
{
	pfm_test_period(test, 0, 0, PFM_REGFL_OVFL_NOTIFY);
	pfm_test_load(test);
	EXPECT_REFUSED(test, restart(test), -EBUSY, "notification");
	pfm_test_overflow(test, BIT(0), 7);
	KUNIT_EXPECT_EQ(test, start(test), 0);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), STARTED | PFM_STATE_MASKED);

	KUNIT_EXPECT_EQ(test, restart(test), 0);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), STARTED);
	KUNIT_EXPECT_EQ(test, pfm_test_read(test, 0, 0), -2 * PERIOD + 7);
	KUNIT_EXPECT_EQ(test, restart(test), -EBUSY);
}

static void a_silent_mask_lasts_until_the_next_load(struct kunit *test)
{
	pfm_test_period(test, 0, 0, 0);
	pfm_test_load(test);
	pfm_test_overflow(test, BIT(0), 0);
	KUNIT_EXPECT_EQ(test, restart(test), -EBUSY);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), STOPPED | PFM_STATE_MASKED);

	pfm_unload(ctx_of(test));
	pfm_test_load(test);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), STOPPED);
	KUNIT_EXPECT_EQ(test, pfm_test_read(test, 0, 0), -2 * PERIOD);
}

static u32 epoch(struct kunit *test, unsigned int counter)
{
	struct pfm_member *member = ctx_of(test)->member;

	return pfm_count_epoch(member, member->set, counter);
}

/* The counter that did not overflow has missed events too. */
static void masking_ends_every_epoch(struct kunit *test)
{
	u32 before;

	pfm_test_period(test, 0, 0, PFM_REGFL_OVFL_NOTIFY);
	pfm_test_load(test);
	before = epoch(test, 1);
	KUNIT_EXPECT_NE(test, before, 0);
	pfm_test_overflow(test, BIT(0), 0);
	KUNIT_EXPECT_EQ(test, epoch(test, 1), 0);

	KUNIT_EXPECT_EQ(test, restart(test), 0);
	KUNIT_EXPECT_NE(test, epoch(test, 1), 0);
	KUNIT_EXPECT_NE(test, epoch(test, 1), before);
}

static void a_sample_ends_only_its_own_epoch(struct kunit *test)
{
	struct pfm_dfl_smpl_arg arg = { .buf_size = PAGE_SIZE };
	u32 sampled, other;

	pfm_test_format(test, PFM_DFL_SMPL_NAME, &arg, sizeof(arg));
	pfm_test_period(test, 0, 0, 0);
	pfm_test_load(test);
	sampled = epoch(test, 0);
	other = epoch(test, 1);
	pfm_test_overflow(test, BIT(0), 0);
	KUNIT_EXPECT_NE(test, epoch(test, 0), sampled);
	KUNIT_EXPECT_EQ(test, epoch(test, 1), other);
}

PFM_SUITE(states, KUNIT_CASE(load_start_stop_unload),
	  KUNIT_CASE(a_restart_unmasks_and_keeps_the_skid),
	  KUNIT_CASE(a_silent_mask_lasts_until_the_next_load),
	  KUNIT_CASE(masking_ends_every_epoch),
	  KUNIT_CASE(a_sample_ends_only_its_own_epoch));
