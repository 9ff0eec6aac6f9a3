/* SPDX-License-Identifier: MIT */
/* Finding what a region's own reads add to its counts. */
#ifndef PERFMON_CALIBRATE_H
#define PERFMON_CALIBRATE_H

#include "region.h"

#pragma GCC visibility push(hidden)

/**
 * pfm_region_is_stopped() - tell whether the counters are stopped for the caller
 * @region: a region whose pass has just ended
 *
 * Return: false if they count, or if a gap has begun since the pass.
 */
bool pfm_region_is_stopped(struct pfm_region *region);

/**
 * pfm_region_calibrate() - bring a region's costs up to date
 * @region: the region
 *
 * While the counters are stopped, or the context waits for its turn, nothing can
 * be measured. The costs are then 0 and the region stays uncalibrated, so the
 * next pass calls this again.
 */
void pfm_region_calibrate(struct pfm_region *region);

#pragma GCC visibility pop

#endif /* PERFMON_CALIBRATE_H */
