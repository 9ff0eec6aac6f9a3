/* SPDX-License-Identifier: MIT */
/* The output of --dry-run. */
#ifndef EVENTS_DRY_RUN_H
#define EVENTS_DRY_RUN_H

#include "events/events.h"

/**
 * events_show() - print each event's counter, and the value of each PMC
 * @events: the list, after events_assign()
 */
void events_show(const struct events *events);

#endif /* EVENTS_DRY_RUN_H */
