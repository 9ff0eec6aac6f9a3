/* SPDX-License-Identifier: MIT */
/* Steering a context's periods towards so many samples a second. */
#ifndef RECORD_PERIOD_H
#define RECORD_PERIOD_H

#include <stdbool.h>

#include "events/events.h"

/**
 * struct dial - one event in one context
 * @period: its period now
 * @min_period: the shortest that it may get
 * @window_start: the context's time when the following were last zeroed
 * @dropped: the context's lost samples at that time
 * @samples: samples since then
 * @events: the sum of their periods
 */
struct period_state {
	uint64_t period;
	uint64_t min_period;
	uint64_t window_start;
	uint64_t dropped;
	uint64_t samples;
	uint64_t events;
};

/* A period to begin with. */
uint64_t period_initial(const struct event *event, unsigned int frequency);

/* Return: a dial for each event. */
struct period_state *period_states_create(const struct events *events,
					  bool system_wide);

/* Correct the periods of @fd, which has lost @dropped samples so far. */
void period_adjust(struct period_state *periods, const struct events *events,
		   int fd, unsigned int frequency, uint64_t dropped);

#endif /* RECORD_PERIOD_H */
