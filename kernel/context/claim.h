/* SPDX-License-Identifier: GPL-2.0-only */
/* Owning the PMU for as long as any context exists. */
#ifndef _PFM_CONTEXT_CLAIM_H
#define _PFM_CONTEXT_CLAIM_H

#include <linux/types.h>

struct pfm_context;
struct pfm_reason;

typedef void pfm_claimant_fn(struct pfm_context *ctx, void *arg);

int pfm_claim(struct pfm_context *ctx, struct pfm_reason *why);
void pfm_unclaim(struct pfm_context *ctx);
bool pfm_visit_claimant(u64 id, pfm_claimant_fn *fn, void *arg);
u32 pfm_other_claimants(void);

#endif /* _PFM_CONTEXT_CLAIM_H */
