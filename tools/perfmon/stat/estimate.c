// SPDX-License-Identifier: MIT
/*
 * An interval's count is what the counter saw, plus an estimate for the time in
 * which the event had no counter. The total is the sum of the intervals.
 *
 * An interval can end a few microseconds into a turn, and the rate in such a
 * sliver says little. So the rate is always taken over at least a whole turn,
 * which reaches back into earlier intervals if this one is too short for that.
 */
#include "events/events.h"
#include "stat/counts.h"
#include "stat/estimate.h"

static uint64_t scale(uint64_t raw, uint64_t time, uint64_t running)
{
	return (long double)raw * time / running + 0.5L;
}

struct figure estimate(struct estimator *estimator, const struct figure *now,
		       const struct figure *before, bool last)
{
	const struct figure *older = &estimator->older;
	uint64_t unseen = now->enabled - now->running;
	struct figure figure = {
		.count = now->raw - before->raw,
		.raw = now->raw - before->raw,
		.running = now->running - before->running,
		.enabled = now->enabled - before->enabled,
		.present = true,
	};

	if (now->running - estimator->newer.running >= TURN_NS) {
		estimator->older = estimator->newer;
		estimator->newer = *now;
	}
	/* Until the event's first turn is half over, its estimate must wait. */
	if (unseen <= estimator->filled || !now->running ||
	    (now->running < TURN_NS / 2 && !last))
		return figure;

	figure.count += scale(now->raw - older->raw, unseen - estimator->filled,
			      now->running - older->running);
	figure.estimated = true;
	estimator->filled = unseen;
	return figure;
}
