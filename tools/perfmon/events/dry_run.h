/* SPDX-License-Identifier: MIT */
/* The output of --dry-run. */
#ifndef EVENTS_DRY_RUN_H
#define EVENTS_DRY_RUN_H

#include <stdio.h>

#include "events/events.h"

/**
 * events_show() - print each event's counter, and the value of each PMC
 * @events: the list, after events_assign()
 * @out: the stream to print on
 */
void events_show(const struct events *events, FILE *out);

#endif /* EVENTS_DRY_RUN_H */
