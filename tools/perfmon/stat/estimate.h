/* SPDX-License-Identifier: MIT */
/* Estimating the count of an event that takes turns, interval by interval. */
#ifndef STAT_ESTIMATE_H
#define STAT_ESTIMATE_H

#include <stdbool.h>

#include "stat/reading.h"

/**
 * struct estimator - the state for one event of one source; it starts zeroed
 * @reported_raw: the part of the raw count that earlier intervals have included
 * @estimated_time: the nanoseconds without a counter that estimates already
 *	cover
 * @baseline: the reading from which the event's rate is measured
 * @next_baseline: a later reading. It becomes @baseline once the event has been
 *	counted for a whole time slice after it
 */
struct estimator {
	uint64_t reported_raw;
	uint64_t estimated_time;
	struct reading baseline;
	struct reading next_baseline;
};

/**
 * estimate() - compute an event's reading for the interval that has just ended
 * @estimator: the event's state
 * @now: its raw count and times since the start of the run
 * @before: the same, as they were at the end of the previous interval
 * @last: no interval will follow
 *
 * Return: the reading.
 */
struct reading estimate(struct estimator *estimator, const struct reading *now,
			const struct reading *before, bool last);

#endif /* STAT_ESTIMATE_H */
