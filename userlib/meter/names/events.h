/* SPDX-License-Identifier: MIT */
/* A list of events that are to be counted at once. */
#ifndef METER_EVENTS_H
#define METER_EVENTS_H

#include "../../pfmlib/encoder/layout.h"

/**
 * struct meter_events - the events, which start zeroed
 * @count: how many there are
 * @list: each as the encoder takes it
 * @names: each as a report calls it
 */
struct meter_events {
	unsigned int count;
	struct pfmlib_event list[PFM_MAX_EVENTS];
	char *names[PFM_MAX_EVENTS];
};

#pragma GCC visibility push(hidden)

/**
 * meter_events_add() - read events, in the whole syntax, and append them
 * @events: the list
 * @text: the events
 *
 * Braces change nothing, since all of the events count together anyway. Nor does
 * what a text says about sampling.
 *
 * Return: as pfm_parse_events(), or PFMLIB_ERR_TOOMANY.
 */
pfm_err_t meter_events_add(struct meter_events *events, const char *text);

/**
 * meter_events_trim() - drop the events at the end of a list
 * @events: the list
 * @count: how many to keep
 */
void meter_events_trim(struct meter_events *events, unsigned int count);

#pragma GCC visibility pop

#endif /* METER_EVENTS_H */
