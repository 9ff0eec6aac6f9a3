// SPDX-License-Identifier: MIT
/*
 * An interval's count is what the counter saw, plus an estimate for the time in
 * which the event had no counter. The total is the sum of the intervals.
 *
 * An interval can end a few microseconds into a time slice, and the rate over
 * so short a time is unreliable. So the rate is taken over at least one whole
 * time slice, reaching back into earlier intervals if necessary.
 */
#include "events/events.h"
#include "stat/counts.h"
#include "stat/estimate.h"

static uint64_t scale(uint64_t raw, uint64_t time, uint64_t running)
{
	return (long double)raw * time / running + 0.5L;
}

struct reading estimate(struct estimator *estimator, const struct reading *now,
			const struct reading *before, bool last)
{
	const struct reading *baseline = &estimator->baseline;
	uint64_t unscheduled = now->enabled - now->running;
	struct reading reading = {
		.count = now->raw - before->raw,
		.raw = now->raw - before->raw,
		.running = now->running - before->running,
		.enabled = now->enabled - before->enabled,
		.present = true,
	};

	if (now->running - estimator->next_baseline.running >= TIME_SLICE_NS) {
		estimator->baseline = estimator->next_baseline;
		estimator->next_baseline = *now;
	}
	/*
	 * No estimate is needed if the event has missed no further time.
	 * Otherwise it is put off until half a time slice has been counted, or
	 * the run ends.
	 */
	if (unscheduled <= estimator->estimated_time || !now->running ||
	    (now->running < TIME_SLICE_NS / 2 && !last))
		return reading;

	reading.count += scale(now->raw - baseline->raw,
			       unscheduled - estimator->estimated_time,
			       now->running - baseline->running);
	reading.estimated = true;
	estimator->estimated_time = unscheduled;
	return reading;
}
