/* SPDX-License-Identifier: MIT */
/* Choosing an event set and a counter for each event. */
#ifndef EVENTS_ASSIGN_H
#define EVENTS_ASSIGN_H

#include <stdbool.h>

#include "events/events.h"

/**
 * events_add_if_fits() - add a default event, unless it would need multiplexing
 * @events: the list, which has not been through events_assign()
 * @name: one event
 *
 * Return: false if this PMU lacks the event, or has no counter left for it.
 */
bool events_add_if_fits(struct events *events, const char *name);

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
