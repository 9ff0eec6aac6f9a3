// SPDX-License-Identifier: MIT
/* The cost of a region: what its two reads count when nothing lies between. */
#include <string.h>

#include <perfmon/perfmon_group.h>

#include "calibrate.h"
#include "region.h"

/* The cost is the least of so many empty passes: the first ones are cold. */
#define CALIBRATION_PASSES 16

static uint32_t current_epoch(struct pfm_region *region)
{
	struct pfm_region_reading now;

	pfm_region_read(region, &now, 0);
	return now.error ? 0 : now.epoch;
}

/* The page gives a mask of 0 to a counter that stands still. */
static bool page_is_counting(const struct pfm_fast *fast)
{
	for (unsigned int n = 0; n < fast->count; n++)
		if (fast->page.counters[n].mask)
			return true;
	return false;
}

static bool is_turned_on(const struct pfm_fast *fast)
{
	struct pfarg_member self = { .id = PFM_MEMBER_SELF };
	struct pfarg_info info;

	if (pfm_get_info(fast->fd, &info) || !(info.state & PFM_STATE_STARTED))
		return false;
	return !fast->member ||
	       (!pfm_get_member(fast->fd, &self) && self.state & PFM_MEMBER_ON);
}

static bool is_counting(struct pfm_region *region)
{
	return current_epoch(region) &&
	       (region->rdpmc ? page_is_counting(region->fast) :
				is_turned_on(region->fast));
}

/*
 * Counters also stand still in a gap, as when the context waits for its turn.
 * The epoch is read last, so that it shows a gap that is_counting() has met.
 */
bool pfm_region_is_stopped(struct pfm_region *region)
{
	return !is_counting(region) &&
	       current_epoch(region) == region->end.epoch;
}

/*
 * Finds the least that an empty pass counts, with a @retry at its end or none.
 * Another thread may stop the counters meanwhile, and a pass then counts too
 * little. So they must be seen counting on both sides of each pass.
 */
static bool measure(struct pfm_region *region, bool retry, uint64_t *least)
{
	unsigned int count = region->fast->count;
	uint64_t counts[PFM_FAST_MAX] = { 0 };
	bool measured = false;

	region->force_retry = retry;
	memset(least, 0xff, count * sizeof(*least));
	for (int pass = 0; pass < CALIBRATION_PASSES; pass++) {
		int lost;

		pfm_region_begin(region);
		lost = pfm_region_end(region, counts);
		if (!is_counting(region))
			return false;
		if (lost)
			continue;
		measured = true;
		for (unsigned int n = 0; n < count; n++)
			if (counts[n] < least[n])
				least[n] = counts[n];
	}
	return measured;
}

void pfm_region_calibrate(struct pfm_region *region)
{
	uint64_t plain[PFM_FAST_MAX], retried[PFM_FAST_MAX];
	bool rdpmc = pfm_fast_usable(region->fast);

	/* A write to our own PMCs would have moved the epoch on. */
	region->pmc_writes = pfm_pmc_writes;
	if (region->calibrated && region->rdpmc == rdpmc &&
	    region->epoch == current_epoch(region))
		return;

	memset(region->cost, 0, sizeof(region->cost));
	memset(region->retry_cost, 0, sizeof(region->retry_cost));
	region->rdpmc = rdpmc;
	region->calibrated = false;
	if (!is_counting(region))
		return;

	region->epoch = current_epoch(region);
	region->calibrating = true;
	region->calibrated = measure(region, false, plain) &&
			     measure(region, true, retried);
	region->calibrating = false;
	region->force_retry = 0;
	if (!region->calibrated)
		return;
	for (unsigned int n = 0; n < region->fast->count; n++) {
		region->cost[n] = plain[n];
		region->retry_cost[n] =
			pfm_region_subtract(retried[n], plain[n]);
	}
}
