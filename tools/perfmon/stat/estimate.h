/* SPDX-License-Identifier: MIT */
/* Estimating, interval by interval, the count of an event that takes turns. */
#ifndef ESTIMATE_H
#define ESTIMATE_H

#include <stdbool.h>

#include "stat/counts.h"

/**
 * struct estimator - one event of one source. It starts zeroed
 * @filled: the time without a counter that estimates have been made for
 * @older: the event's rate is measured from this reading on
 * @newer: this replaces @older once the event has counted for a turn since
 */
struct estimator {
	uint64_t filled;
	struct figure older;
	struct figure newer;
};

/**
 * estimate() - work out the figure of an interval
 * @estimator: its state
 * @now: the event's raw count and times, from the start of the run
 * @before: the same at the end of the interval before
 * @last: no interval will follow
 */
struct figure estimate(struct estimator *estimator, const struct figure *now,
		       const struct figure *before, bool last);

#endif /* ESTIMATE_H */
