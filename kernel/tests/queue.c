// SPDX-License-Identifier: GPL-2.0-only
/* The message queue. */
#include "api/messages.h"
#include "fixture.h"

static void post_overflows(struct kunit *test, unsigned int count)
{
	const struct pfm_message message = { .counters = BIT(0) };

	while (count--)
		pfm_post_overflow(&ctx_of(test)->common.messages, &message,
				  &ctx_of(test)->common.limits);
}

static void the_end_comes_last(struct kunit *test)
{
	pfm_post(&ctx_of(test)->common.messages, PFM_MSG_END);
	pfm_post(&ctx_of(test)->common.messages, PFM_MSG_RING);
	pfm_post(&ctx_of(test)->common.messages, PFM_MSG_RING);
	post_overflows(test, 1);
	KUNIT_EXPECT_EQ(test, pfm_test_message(test), PFM_MSG_OVFL);
	KUNIT_EXPECT_EQ(test, pfm_test_message(test), PFM_MSG_RING);
	KUNIT_EXPECT_EQ(test, pfm_test_message(test), PFM_MSG_END);
	KUNIT_EXPECT_EQ(test, pfm_test_message(test), -EAGAIN);
}

static void a_full_queue_owns_up(struct kunit *test)
{
	struct pfm_context *ctx = ctx_of(test);

	post_overflows(test, PFM_QUEUE_LENGTH);
	KUNIT_EXPECT_EQ(test, atomic_read(&ctx->common.limits.applied), 0);
	post_overflows(test, 3);
	KUNIT_EXPECT_EQ(test, atomic_read(&ctx->common.limits.applied),
			PFM_LIMIT_QUEUE);
	KUNIT_EXPECT_EQ(test, atomic64_read(&ctx->common.limits.missed), 3);

	for (int i = 0; i < PFM_QUEUE_LENGTH; i++)
		KUNIT_EXPECT_EQ(test, pfm_test_message(test), PFM_MSG_OVFL);
	KUNIT_EXPECT_EQ(test, pfm_test_message(test), -EAGAIN);
}

static void a_bad_address_loses_nothing(struct kunit *test)
{
	struct pfm_file *f = file_of(test);

	post_overflows(test, 1);
	pfm_post(&f->ctx->common.messages, PFM_MSG_END);
	KUNIT_EXPECT_EQ(test, pfm_read_message(f, NULL, PAGE_SIZE), -EFAULT);
	KUNIT_EXPECT_EQ(test, pfm_test_message(test), PFM_MSG_OVFL);
	KUNIT_EXPECT_EQ(test, pfm_read_message(f, NULL, PAGE_SIZE), -EFAULT);
	KUNIT_EXPECT_EQ(test, pfm_test_message(test), PFM_MSG_END);
}

PFM_SUITE(queue, KUNIT_CASE(the_end_comes_last),
	  KUNIT_CASE(a_full_queue_owns_up),
	  KUNIT_CASE(a_bad_address_loses_nothing));
