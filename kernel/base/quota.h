/* SPDX-License-Identifier: GPL-2.0-only */
/* Allocating kernel memory for a user, within that user's quota. */
#ifndef _PFM_BASE_QUOTA_H
#define _PFM_BASE_QUOTA_H

#include <linux/gfp.h>

/*
 * These are the only two ways in which the module allocates for a user. Both
 * charge the memory cgroup, and fail when that is full. Plain GFP_KERNEL would
 * call the OOM killer, whose likeliest victim is the program being measured,
 * and GFP_ATOMIC would take the cgroup over its limit.
 */
#define PFM_GFP_SLEEP  (GFP_KERNEL_ACCOUNT | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)
#define PFM_GFP_NOWAIT (GFP_NOWAIT | __GFP_ACCOUNT | __GFP_NOWARN)

struct pfm_quota;
struct pfm_reason;

struct pfm_quota *pfm_quota_get(void);
void pfm_quota_put(struct pfm_quota *quota);

void *pfm_alloc_extra(struct pfm_quota *quota, size_t size, size_t extra,
		      gfp_t gfp);
void pfm_free(void *memory);
void pfm_free_rcu(void *memory);
void pfm_flush_frees(void);
int pfm_no_memory(struct pfm_reason *why, const char *what);

/* Return zeroed memory that is charged to @quota, or NULL. This may sleep. */
static inline void *pfm_alloc(struct pfm_quota *quota, size_t size)
{
	return pfm_alloc_extra(quota, size, 0, PFM_GFP_SLEEP);
}

#endif /* _PFM_BASE_QUOTA_H */
