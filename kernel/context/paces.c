// SPDX-License-Identifier: GPL-2.0-only
/*
 * A set has room for paces only once one of its counters is paced. cpu/pace.c
 * says what that means.
 */
#include "context/paces.h"
#include "context/write.h"
#include "cpu/pace.h"
#include "output/formats.h"

static int check(const struct pfm_context *ctx, const struct pfm_set *set,
		 const struct pfarg_pmr *pmr, struct pfm_reason *why)
{
	const struct pfm_buffer *buffer = ctx->common.buffer;

	if (pfm_is_loaded(ctx))
		return pfm_refuse(why, -EBUSY,
				  "a loaded context's paces cannot change");
	if (!buffer || buffer->format != &pfm_ring_format)
		return pfm_refuse(
			why, -EINVAL,
			"only the ring format has the weights that pacing needs");
	if (pmr->reg_flags)
		return pfm_refuse(why, -EINVAL, "a pace takes no flags");
	if (pmr->reg_value > PFM_MAX_FREQUENCY)
		return pfm_refuse(why, -EINVAL,
				  "a frequency is at most %u, not %llu",
				  PFM_MAX_FREQUENCY, pmr->reg_value);
	if ((s64)set->attrs[pfm_counter_of(pmr->reg_num)].short_reset >= 0)
		return pfm_refuse(
			why, -EINVAL,
			"PMD%u has no period: write its reg_short_reset first",
			pmr->reg_num);
	return 0;
}

/* A set that does not switch by time uses its time-out to review its paces. */
static void schedule_reviews(struct pfm_set *set)
{
	unsigned int i;

	if (set->flags & PFM_SETFL_TIME_SWITCH)
		return;
	set->timeout = 0;
	pfm_for_each_bit(i, set->paced) {
		u32 interval = set->tally->paces[i].interval;

		if (interval)
			set->timeout =
				min_not_zero(set->timeout,
					     pfm_pace_review_time(interval));
	}
}

/*
 * Pace the counter that @pmr names. Its value is the samples to take in a
 * second, or 0 to keep the counter's period.
 */
int pfm_write_pace(struct pfm_context *ctx, const struct pfarg_pmr *pmr,
		   struct pfm_reason *why)
{
	struct pfm_set *set = pfm_set_find_counter(ctx, pmr, why);
	int error = set ? check(ctx, set, pmr, why) : -EINVAL;
	unsigned int i = pfm_counter_of(pmr->reg_num);
	u32 frequency = pmr->reg_value;
	struct pfm_tally *tally;

	if (error)
		return error;
	/* Members whose threads have exited have no room for a new pace. */
	pfm_unload(ctx);
	tally = set->tally;
	if (!tally->paces)
		tally->paces =
			pfm_alloc(ctx->quota,
				  pfm_pmu.nr_counters * sizeof(*tally->paces));
	if (!tally->paces)
		return pfm_no_memory(why, "the set's paces");

	tally->paces[i].interval = frequency ? NSEC_PER_SEC / frequency : 0;
	set->paced |= BIT(i);
	set->sampled |= BIT(i);
	schedule_reviews(set);
	return 0;
}
