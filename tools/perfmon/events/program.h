/* SPDX-License-Identifier: MIT */
/* Writing a list of events to a context's sets and registers. */
#ifndef EVENTS_PROGRAM_H
#define EVENTS_PROGRAM_H

#include <stdbool.h>

#include "events/events.h"

/**
 * events_program() - program a new context, or exit with the module's reason
 * @events: the list, after events_assign()
 * @fd: the context, which has PFM_FL_SHARE
 * @with_uncore: also program the uncore events. Only one context on each socket
 *	may count those
 */
void events_program(const struct events *events, int fd, bool with_uncore);

/**
 * trial_open() - create a context in which to try events
 *
 * Return: its descriptor; or -1 if there is none to be had, or if another processor
 * is forced, whose events the module cannot judge.
 */
int trial_open(void);

/**
 * event_try() - find out whether the module would count an event
 * @event: the event
 * @fd: the result of trial_open(), if that is not -1
 *
 * Only the module knows the errata that depend on how the machine is set up.
 *
 * Return: 0 if it would, or else an errno. pfm_event_reason() has the reason.
 */
int event_try(const struct event *event, int fd);

#endif /* EVENTS_PROGRAM_H */
