/* SPDX-License-Identifier: MIT */
/*
 * A region's state, which region.c shares with calibrate.c. Those two call each
 * other: a region calibrates itself as a pass begins, and the calibration has
 * to run the very passes whose cost it measures.
 */
#ifndef PERFMON_REGION_PRIVATE_H
#define PERFMON_REGION_PRIVATE_H

#include <stdbool.h>

#include <perfmon/perfmon_region.h>

#include "fast.h"

/**
 * struct pfm_region_reading - the counters at one end of a pass
 * @values: their counts
 * @epoch: one reg_epoch for all of them. A pass has missed no events if
 *	both of its ends have the same one, and that is not 0
 * @retries: how often the read had to be repeated
 * @error: 0, or the errno of a read that failed
 */
struct pfm_region_reading {
	uint64_t values[PFM_FAST_MAX];
	uint32_t epoch;
	unsigned int retries;
	int error;
};

/**
 * struct pfm_region - a region
 * @fast: its counters
 * @outer: the region that the thread was in when this one began
 * @has_lfence: the processor has LFENCE
 * @rdpmc: the reads use RDPMC, and not the ioctl
 * @calibrated: the costs are known, for that kind of read
 * @calibrating: the calibration is making passes
 * @force_retry: if not 0, the closing read is repeated once, so that the
 *	calibration can measure a retry
 * @pmc_writes: pfm_pmc_writes, when the costs were last known to hold
 * @epoch: the counters' epoch at the calibration
 * @begin: the opening read
 * @end: the closing read
 * @cost: what an empty pass counts
 * @retry_cost: what each retry of the closing read adds to that
 * @timed: the argument of PFM_IOC_READ_TIMED, for reads without RDPMC
 */
struct pfm_region {
	const struct pfm_fast *fast;
	struct pfm_region *outer;
	bool has_lfence;
	bool rdpmc;
	bool calibrated;
	bool calibrating;
	uint32_t force_retry;
	unsigned int pmc_writes;
	uint32_t epoch;
	struct pfm_region_reading begin, end;
	uint64_t cost[PFM_FAST_MAX];
	uint64_t retry_cost[PFM_FAST_MAX];
	struct pfarg_timed timed[PFM_FAST_MAX];
};

#pragma GCC visibility push(hidden)

/**
 * pfm_region_read() - read the counters at one end of a pass
 * @region: the region
 * @reading: receives the counts, or the error
 * @force_retry: if not 0, the first try with RDPMC is treated as failed
 *
 * Both ends run this same code, and a forced retry runs just as a real one
 * does.
 */
void pfm_region_read(struct pfm_region *region,
		     struct pfm_region_reading *reading, uint32_t force_retry);

#pragma GCC visibility pop

/**
 * pfm_region_subtract() - take a cost off a count, but not below 0
 * @count: the count
 * @cost: the cost
 */
static inline uint64_t pfm_region_subtract(uint64_t count, uint64_t cost)
{
	return count > cost ? count - cost : 0;
}

#endif /* PERFMON_REGION_PRIVATE_H */
