// SPDX-License-Identifier: GPL-2.0-only
/* The sampling formats. */
#include "fixture.h"

#define RING_SAMPLE sizeof(struct pfm_ring_sample)
#define RING_HOLDS  (PFM_RING_MIN_SIZE / RING_SAMPLE)

/* Load the context with a default buffer that is full after @samples. */
static struct pfm_dfl_smpl_hdr *buffer_for(struct kunit *test, int samples)
{
	struct pfm_dfl_smpl_arg arg = {
		sizeof(struct pfm_dfl_smpl_hdr) +
		samples * sizeof(struct pfm_dfl_smpl_entry) +
		(pfm_pmu.nr_counters + pfm_pmu.nr_records) * sizeof(u64)
	};

	pfm_test_format(test, PFM_DFL_SMPL_NAME, &arg, sizeof(arg));
	pfm_test_period(test, 0, 0, PFM_REGFL_OVFL_NOTIFY);
	pfm_test_period(test, 0, 1, 0);
	pfm_test_load(test);
	return ctx_of(test)->common.buffer->memory;
}

static void merged_overflows_are_missed(struct kunit *test)
{
	const struct pfm_dfl_smpl_hdr *hdr = buffer_for(test, 10);
	struct pfm_context *ctx = ctx_of(test);

	pfm_test_overflow(test, BIT(0), PERIOD - 1);
	KUNIT_EXPECT_EQ(test, pfm_test_read(test, 0, 0), -1ULL);
	KUNIT_EXPECT_EQ(test, atomic_read(&ctx->common.limits.applied), 0);

	pfm_test_overflow(test, BIT(0), 3 * PERIOD + 5);
	KUNIT_EXPECT_EQ(test, pfm_test_read(test, 0, 0), -PERIOD + 5);
	KUNIT_EXPECT_EQ(test, atomic_read(&ctx->common.limits.applied),
			PFM_LIMIT_PERIOD);
	KUNIT_EXPECT_EQ(test, atomic64_read(&ctx->common.limits.missed), 3);
	KUNIT_EXPECT_EQ(test, hdr->hdr_count, 2);
}

static void a_sample_without_room_waits(struct kunit *test)
{
	const struct pfm_dfl_smpl_hdr *hdr = buffer_for(test, 3);
	const struct pfm_dfl_smpl_entry *first = (const void *)(hdr + 1);

	pfm_test_overflow(test, BIT(0) | BIT(1), 0);
	KUNIT_EXPECT_EQ(test, pfm_test_message(test), -EAGAIN);
	pfm_test_overflow(test, BIT(0) | BIT(1), 0);
	KUNIT_EXPECT_EQ(test, pfm_test_message(test), PFM_MSG_OVFL);
	KUNIT_EXPECT_EQ(test, hdr->hdr_count, 3);

	KUNIT_EXPECT_EQ(test, restart(test), 0);
	KUNIT_EXPECT_EQ(test, hdr->hdr_count, 1);
	KUNIT_EXPECT_EQ(test, first->ovfl_pmd, 1);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), PFM_STATE_LOADED);
}

static void and_may_fill_the_buffer_again(struct kunit *test)
{
	const struct pfm_dfl_smpl_hdr *hdr = buffer_for(test, 1);

	pfm_test_overflow(test, BIT(0) | BIT(1), 0);
	for (int fills = 1; fills <= 2; fills++) {
		KUNIT_EXPECT_EQ(test, pfm_test_message(test), PFM_MSG_OVFL);
		KUNIT_EXPECT_EQ(test, hdr->hdr_overflows, fills);
		KUNIT_EXPECT_EQ(test, restart(test), 0);
	}
	KUNIT_EXPECT_EQ(test, hdr->hdr_count, 0);
	KUNIT_EXPECT_EQ(test, pfm_test_state(test), PFM_STATE_LOADED);
}

static struct pfm_ring *full_ring(struct kunit *test)
{
	struct pfm_ring_smpl_arg arg = { PFM_RING_MIN_SIZE };

	pfm_test_format(test, PFM_RING_SMPL_NAME, &arg, sizeof(arg));
	pfm_test_period(test, 0, 0, 0);
	pfm_test_load(test);
	for (int i = 0; i < RING_HOLDS; i++)
		pfm_test_overflow(test, BIT(0), 0);
	return ctx_of(test)->common.buffer->memory +
	       sizeof(struct pfm_ring_smpl_hdr);
}

static void a_ring_pads_to_its_end(struct kunit *test)
{
	struct pfm_ring *ring = full_ring(test);
	void *data = ctx_of(test)->common.buffer->memory + PAGE_SIZE;
	const struct pfm_ring_sample *filler = data + ring->head;

	ring->tail = RING_SAMPLE - 8;
	pfm_test_overflow(test, BIT(0), 0);
	KUNIT_EXPECT_EQ(test, ring->lost, 1);

	ring->tail = RING_SAMPLE;
	pfm_test_overflow(test, BIT(0), 0);
	KUNIT_EXPECT_EQ(test, ring->lost, 1);
	KUNIT_EXPECT_EQ(test, ring->head, PFM_RING_MIN_SIZE + RING_SAMPLE);
	KUNIT_EXPECT_EQ(test, filler->flags, PFM_SAMPLE_PAD);
	KUNIT_EXPECT_EQ(test, filler->size, PFM_RING_MIN_SIZE % RING_SAMPLE);
}

static void a_tail_past_the_head_frees_nothing(struct kunit *test)
{
	struct pfm_ring *ring = full_ring(test);

	ring->tail = ring->head + 8;
	pfm_test_overflow(test, BIT(0), 0);
	KUNIT_EXPECT_EQ(test, ring->lost, 1);
	KUNIT_EXPECT_EQ(test, ring->head, RING_HOLDS * RING_SAMPLE);
}

PFM_SUITE(buffers, KUNIT_CASE(merged_overflows_are_missed),
	  KUNIT_CASE(a_sample_without_room_waits),
	  KUNIT_CASE(and_may_fill_the_buffer_again),
	  KUNIT_CASE(a_ring_pads_to_its_end),
	  KUNIT_CASE(a_tail_past_the_head_frees_nothing));
