/* SPDX-License-Identifier: MIT */
/* Reading events in libpfm3's syntax, for every kind of core. */
#ifndef PFMLIB_PARSE_H
#define PFMLIB_PARSE_H

#include "../encoder/layout.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_read_event() - do as pfm_parse_event() does, for every kind of core
 * @text: the event
 * @event: receives it
 *
 * Return: as pfm_parse_event().
 */
pfm_err_t pfmlib_read_event(const char *text, struct pfmlib_event *event);

/**
 * pfmlib_read_list() - do the same for a list
 * @list: events, separated by commas
 * @events: receives an array, which the caller frees even after a failure
 * @count: is 0, and receives its length
 *
 * Return: as pfm_parse_events().
 */
pfm_err_t pfmlib_read_list(const char *list, struct pfmlib_event **events,
			   unsigned int *count);

#pragma GCC visibility pop

#endif /* PFMLIB_PARSE_H */
