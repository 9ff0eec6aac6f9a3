// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include <perfmon/perfmon_ring.h>

#include "events/events.h"
#include "record/period.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/clock.h"

/* Events a second, for a first guess. */
#define STEADY_RATE 1000000000
#define OTHER_RATE  10000000

/* How far below that guess a steady event may go, and how low any other. */
#define THREAD_MIN_DIVISOR 64
#define CPU_MIN_DIVISOR	   4
#define MIN_PERIOD	   101

/* Samples, taken or overdue, that make a judgement. */
#define MIN_SAMPLES 8

/* A period falls by this much at most, as too few samples say little. */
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

/* An idle CPU must not wake to a period that floods it with interrupts. */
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

/* Return: whether the period has changed. */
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
	/* Samples that were lost are no reason to ask for more. */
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
