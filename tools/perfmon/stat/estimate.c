// SPDX-License-Identifier: MIT
/*
 * An interval's count is what the counter saw, plus an estimate for the time in
 * which the event had no counter, because another set or another measurement had
 * its turn. The total is the sum of the intervals.
 *
 * An interval can end a few microseconds into a time slice, and the rate over
 * so short a time is unreliable. So the rate is taken over at least one whole
 * time slice, reaching back into earlier intervals if necessary.
 */
#include "events/events.h"
#include "stat/estimate.h"

static uint64_t scale(uint64_t raw, uint64_t time, uint64_t running)
{
	return (long double)raw * time / running + 0.5L;
}

struct reading estimate(struct estimator *estimator, const struct reading *now,
			const struct reading *before, bool last)
{
	const struct reading *baseline = &estimator->baseline;
	uint64_t covered = now->running + estimator->estimated_time;
	uint64_t missed = now->enabled > covered ? now->enabled - covered : 0;
	struct reading reading = {
		.raw = now->raw - before->raw,
		.running = now->running - before->running,
		.enabled = now->enabled - before->enabled,
		.elsewhere = now->elsewhere - before->elsewhere,
		.present = true,
	};

	if (now->running - estimator->next_baseline.running >= TIME_SLICE_NS) {
		estimator->baseline = estimator->next_baseline;
		estimator->next_baseline = *now;
	}
	/*
	 * An event that has missed time needs a rate. Until half a time slice
	 * has been counted, or the run ends, it has no count to show.
	 */
	if (missed &&
	    (!now->running || (now->running < TIME_SLICE_NS / 2 && !last)))
		return reading;

	reading.count = now->raw - estimator->reported_raw;
	if (missed)
		reading.count += scale(now->raw - baseline->raw, missed,
				       now->running - baseline->running);
	reading.counted = reading.enabled || missed;
	estimator->reported_raw = now->raw;
	estimator->estimated_time += missed;
	return reading;
}
