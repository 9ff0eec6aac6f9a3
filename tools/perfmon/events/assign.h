/* SPDX-License-Identifier: MIT */
/* Choosing an event set and a counter for each event. */
#ifndef EVENTS_ASSIGN_H
#define EVENTS_ASSIGN_H

#include <stdbool.h>

#include "events/events.h"

/**
 * events_fit() - tell whether events can all be counted at once
 * @events: the list, which has not been through events_assign()
 *
 * Return: false if they cannot. pfm_event_reason() then says why.
 */
bool events_fit(const struct events *events);

/**
 * event_is_available() - tell whether the PMU has a common event, and a counter for it
 * @alias: the event, such as "cycles"
 */
bool event_is_available(const char *alias);

/**
 * events_assign() - give each event a set and a counter, and compute the PMCs
 * @events: the list
 * @multiplex: allow several sets, if the events do not fit in one
 *
 * This works without the module, for the sake of --dry-run. It exits with the
 * reason if the events cannot be placed.
 */
void events_assign(struct events *events, bool multiplex);

/**
 * events_reassign() - assign the events again, if other counters are available
 * @events: the list, after events_assign()
 * @fd: a new context
 *
 * The module looks for firmware's counters when the first context is created, so
 * what it said before then may be out of date.
 */
void events_reassign(struct events *events, int fd);

#endif /* EVENTS_ASSIGN_H */
