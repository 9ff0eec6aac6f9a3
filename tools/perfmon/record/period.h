/* SPDX-License-Identifier: MIT */
/*
 * Sampling at a frequency. The hardware knows only periods, so each event's
 * period is adjusted during the run, to give the wanted number of samples per
 * second of CPU time. Each adjustment is based on the window of time since the
 * previous one. Time in which the context waited for its turn is in no window,
 * because the rate of events is unknown there.
 */
#ifndef RECORD_PERIOD_H
#define RECORD_PERIOD_H

#include <stdbool.h>

#include "events/events.h"

/**
 * struct period_state - the state of one event in one context
 * @period: the current period
 * @min_period: the period is never made shorter than this
 * @window_start: the context's CPU time at the start of the current window
 * @dropped: the number of samples that the context had lost by then
 * @samples: the number of samples in the current window
 * @events: the sum of the periods of those samples
 *
 * The reader of the samples adds to @samples and @events.
 */
struct period_state {
	uint64_t period;
	uint64_t min_period;
	uint64_t window_start;
	uint64_t dropped;
	uint64_t samples;
	uint64_t events;
};

/**
 * period_initial() - guess the period to start with
 * @event: the event
 * @frequency: the wanted number of samples per second
 *
 * Return: the period.
 */
uint64_t period_initial(const struct event *event, unsigned int frequency);

/**
 * period_states_create() - allocate the states of one context
 * @events: the events, with their initial periods
 * @system_wide: the context measures a CPU
 *
 * Return: an array with one state for each event, which the caller frees.
 */
struct period_state *period_states_create(const struct events *events,
					  bool system_wide);

/**
 * period_adjust() - correct each period for which enough has been seen
 * @periods: the context's states
 * @events: its events
 * @fd: the context
 * @frequency: the wanted number of samples per second
 * @dropped: the number of samples that the context has lost so far
 */
void period_adjust(struct period_state *periods, const struct events *events,
		   int fd, unsigned int frequency, uint64_t dropped);

#endif /* RECORD_PERIOD_H */
