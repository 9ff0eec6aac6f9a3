/* SPDX-License-Identifier: MIT */
/* Reading regions' figures while their threads run on, and adding them up. */
#ifndef METER_FIGURES_H
#define METER_FIGURES_H

#include "thread.h"

/* This holds any count exactly, which a double does not. */
typedef long double meter_real_t;

/**
 * struct meter_sum - a region's passes in one thread or in several; it starts zeroed
 * @calls: how often it has ended
 * @passes: the outermost of those calls
 * @short_passes: the passes that had a gap
 * @unended: the calls that have begun and not ended
 * @stray_ends: the ends that had no begin
 * @ran: if the marks are timed, the nanoseconds in which the passes were on a CPU
 * @tallies: that of the time, in ticks, and then that of each event. Its @missed is
 *	the part of @ran in which it could not count
 */
struct meter_sum {
	uint64_t calls;
	uint64_t passes;
	uint64_t short_passes;
	uint64_t unended;
	uint64_t stray_ends;
	uint64_t ran;
	struct {
		uint64_t short_passes;
		uint64_t missed;
		uint64_t total;
		uint64_t min;
		uint64_t max;
		meter_real_t squares;
	} tallies[1 + PFM_MAX_EVENTS];
};

#pragma GCC visibility push(hidden)

/**
 * meter_sum_read() - get one thread's figures, as they were at one moment
 * @sum: receives them
 * @region: the thread's region
 */
void meter_sum_read(struct meter_sum *sum, const struct meter_region *region);

/**
 * meter_sum_add() - add up figures
 * @sum: the figures so far
 * @more: those to add
 */
void meter_sum_add(struct meter_sum *sum, const struct meter_sum *more);

/**
 * meter_event_figures() - work out the figures of one event
 * @sum: the passes
 * @event: the event's index
 */
struct pfm_mark_figures meter_event_figures(const struct meter_sum *sum,
					    unsigned int event);

/**
 * meter_running_time() - find the nanoseconds in which an event could count
 * @sum: the passes, of marks that are timed
 * @event: the event's index
 */
uint64_t meter_running_time(const struct meter_sum *sum, unsigned int event);

/**
 * meter_time_figures() - work out those of the time, in nanoseconds
 * @sum: the passes
 * @ns_per_tick: the result of meter_ns_per_tick()
 */
struct pfm_mark_figures meter_time_figures(const struct meter_sum *sum,
					   meter_real_t ns_per_tick);

/**
 * meter_ns_per_tick() - find the rate of the time-stamp counter since the first mark
 */
meter_real_t meter_ns_per_tick(void);

/**
 * meter_not_measured() - fail, if no thread of this process has got counters
 *
 * Return: 0 if one has, or if none has tried. Otherwise -1, with errno set and the
 * reason recorded.
 */
int meter_not_measured(void);

#pragma GCC visibility pop

#endif /* METER_FIGURES_H */
