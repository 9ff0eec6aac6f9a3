/* SPDX-License-Identifier: MIT */
/* What pm_init() has allowed programs to use. */
#ifndef PMAPI_INIT_H
#define PMAPI_INIT_H

#include "catalogue.h"

#pragma GCC visibility push(hidden)

/**
 * pmapi_ready() - fail with PM_ERR_NOINIT unless a pm_init() has succeeded
 */
int pmapi_ready(void);

/**
 * pmapi_find_event() - look up the event that a program gives a counter
 * @counter: the counter
 * @id: the event_id. Some pm_init() must have listed it for that counter
 * @event: receives the event
 */
int pmapi_find_event(int counter, int id, const struct pmapi_event **event);

#pragma GCC visibility pop

#endif /* PMAPI_INIT_H */
