/* SPDX-License-Identifier: GPL-2.0-only */
/* Pausing the NMI watchdog while contexts need the counters. */
#ifndef _PFM_CONTEXT_WATCHDOG_H
#define _PFM_CONTEXT_WATCHDOG_H

#include <linux/types.h>

int pfm_watchdog_init(void);
void pfm_watchdog_exit(void);

/* The caller of these holds the mutex of context/claim.c. */
void pfm_watchdog_hold(void);
bool pfm_watchdog_pause(void);
bool pfm_watchdog_stays_on(void);
bool pfm_watchdog_is_paused(void);
void pfm_watchdog_release(void);

#endif /* _PFM_CONTEXT_WATCHDOG_H */
