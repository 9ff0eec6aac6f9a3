// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include <perfmon/perfmon_ring.h>

#include "events/events.h"
#include "record/period.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/clock.h"

/*
 * The first guess assumes these rates, in events per second. A steady event is
 * one that occurs at about the clock rate whenever the CPU is busy.
 */
#define STEADY_RATE 1000000000
#define OTHER_RATE  10000000

/*
 * A steady event's period may fall to its first guess divided by one of these
 * divisors. Any other event's period may fall to MIN_PERIOD.
 */
#define THREAD_MIN_DIVISOR 64
#define CPU_MIN_DIVISOR	   4
#define MIN_PERIOD	   101

/* A window lasts until this many samples have been taken, or should have been. */
#define MIN_SAMPLES 8

/*
 * One adjustment divides the period by at most this, since a window with few
 * samples says little about the rate.
 */
#define MAX_DECREASE 4

static bool is_steady(const struct event *event)
{
	return event_is(event, "cycles") || event_is(event, "ref-cycles") ||
	       event_is(event, "instructions");
}

/* An odd period is less likely to keep step with a loop. */
uint64_t period_initial(const struct event *event, unsigned int frequency)
{
	uint64_t rate = is_steady(event) ? STEADY_RATE : OTHER_RATE;

	return MAX(rate / frequency, MIN_PERIOD) | 1;
}

/*
 * An idle CPU has few events, so its period shrinks. That must not go so far
 * that the CPU is flooded with interrupts when it becomes busy.
 */
struct period_state *period_states_create(const struct events *events,
					  bool system_wide)
{
	struct period_state *periods = xcalloc(events->count, sizeof(*periods));

	for (size_t i = 0; i < events->count; i++) {
		const struct event *event = &events->list[i];

		periods[i].period = event->period;
		periods[i].min_period = MIN_PERIOD;
		if (is_steady(event))
			periods[i].min_period =
				event->period / (system_wide ?
							 CPU_MIN_DIVISOR :
							 THREAD_MIN_DIVISOR);
	}
	return periods;
}

/*
 * End the current window, if it is long enough. Return: whether the period
 * changed.
 */
static bool update_period(struct period_state *state, uint64_t time,
			  unsigned int frequency, uint64_t dropped)
{
	double expected =
		(double)(time - state->window_start) * frequency / NSEC_PER_SEC;
	uint64_t min_period =
		MAX(state->min_period, state->period / MAX_DECREASE);
	uint64_t before = state->period;

	if (time == state->window_start ||
	    (state->samples < MIN_SAMPLES && expected < MIN_SAMPLES))
		return false;
	/*
	 * If samples are missing because they were lost, a shorter period would
	 * not help.
	 */
	if (dropped != state->dropped)
		min_period = state->period;

	*state = (struct period_state){
		.period =
			MAX((uint64_t)(state->events / expected), min_period) |
			1,
		.min_period = state->min_period,
		.window_start = time,
		.dropped = dropped,
	};
	return state->period != before;
}

void period_adjust(struct period_state *periods, const struct events *events,
		   int fd, unsigned int frequency, uint64_t dropped)
{
	pfarg_set_info_t set = { 0 };

	if (pfm_getinfo_sets(fd, 0, &set, sizeof(set)))
		die("cannot read the time: %s", pfm_reason());
	for (size_t i = 0; i < events->count; i++) {
		pfarg_pmr_t pmd = { .reg_num = events->list[i].pmd };

		if (!update_period(&periods[i], set.set_duration, frequency,
				   dropped))
			continue;
		pmd.reg_value = -periods[i].period;
		if (pfm_set_periods(fd, &pmd, 1))
			die("cannot change the period: %s", pfm_reason());
	}
}
