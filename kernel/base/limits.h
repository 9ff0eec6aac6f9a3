/* SPDX-License-Identifier: GPL-2.0-only */
/* A context's note of what has cut its counts or its samples short. */
#ifndef _PFM_BASE_LIMITS_H
#define _PFM_BASE_LIMITS_H

#include <linux/atomic.h>

/**
 * struct pfm_limits - what PFM_IOC_GET_INFO reports as limits and missed
 * @applied: the PFM_LIMIT_* that have applied since the context was created
 * @missed: the overflows that gave no sample or message, because of a limit
 *
 * Any CPU may add to these at any time, even in an NMI.
 */
struct pfm_limits {
	atomic_t applied;
	atomic64_t missed;
};

static inline void pfm_limit_applied(struct pfm_limits *limits, int limit)
{
	atomic_or(limit, &limits->applied);
}

#endif /* _PFM_BASE_LIMITS_H */
