/* SPDX-License-Identifier: MIT */
/* Steering a context's periods towards so many samples a second. */
#ifndef TUNE_H
#define TUNE_H

#include <stdbool.h>

#include "events/events.h"

/**
 * struct dial - one event in one context
 * @period: its period now
 * @least: the shortest that it may get
 * @since: the context's time when the following were last zeroed
 * @dropped: the context's lost samples at that time
 * @samples: samples since then
 * @events: the sum of their periods
 */
struct dial {
	uint64_t period;
	uint64_t least;
	uint64_t since;
	uint64_t dropped;
	uint64_t samples;
	uint64_t events;
};

/* A period to begin with. */
uint64_t tune_guess(const struct event *event, unsigned int frequency);

/* Return: a dial for each event. */
struct dial *tune_start(const struct events *events, bool system_wide);

/* Correct the periods of @fd, which has lost @dropped samples so far. */
void tune(struct dial *dials, const struct events *events, int fd,
	  unsigned int frequency, uint64_t dropped);

#endif /* TUNE_H */
