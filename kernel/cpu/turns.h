/* SPDX-License-Identifier: GPL-2.0-only */
/* The order in which contexts get counters, when not all of them fit. */
#ifndef _PFM_CPU_TURNS_H
#define _PFM_CPU_TURNS_H

#include <linux/uidgid.h>

#include <perfmon_v2.h>

/*
 * A thread or a CPU has at most this many sharing members of all users, and
 * this many that were loaded without the capability.
 */
#define PFM_MAX_SHARERS	  (4 * PFM_MAX_SHARING)
#define PFM_MAX_INCAPABLE (3 * PFM_MAX_SHARING)

/* A CPU serves its own members and its thread's. One of each may not share. */
#define PFM_MAX_BOUND (2 * (PFM_MAX_SHARERS + 1))

/* A turn lasts 2^20 nanoseconds, which is about a millisecond. */
#define PFM_TURN_SHIFT 20

void pfm_order_turn(u32 turn, const kuid_t *users, unsigned int count,
		    u8 *order);

#endif /* _PFM_CPU_TURNS_H */
