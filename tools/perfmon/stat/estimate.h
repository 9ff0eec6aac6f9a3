/* SPDX-License-Identifier: MIT */
/* Estimating, interval by interval, the count of an event that takes turns. */
#ifndef STAT_ESTIMATE_H
#define STAT_ESTIMATE_H

#include <stdbool.h>

#include "stat/counts.h"

/**
 * struct estimator - one event of one source. It starts zeroed
 * @estimated_time: the time without a counter that estimates have been made for
 * @baseline: the event's rate is measured from this reading on
 * @next_baseline: this replaces @baseline once the event has counted for a turn since
 */
struct estimator {
	uint64_t estimated_time;
	struct reading baseline;
	struct reading next_baseline;
};

/**
 * estimate() - work out the figure of an interval
 * @estimator: its state
 * @now: the event's raw count and times, from the start of the run
 * @before: the same at the end of the interval before
 * @last: no interval will follow
 */
struct reading estimate(struct estimator *estimator, const struct reading *now,
			const struct reading *before, bool last);

#endif /* STAT_ESTIMATE_H */
