/* SPDX-License-Identifier: GPL-2.0-only */
/* Owning the PMU for as long as any context exists. */
#ifndef _PFM_CONTEXT_CLAIM_H
#define _PFM_CONTEXT_CLAIM_H

#include <linux/types.h>

struct pfm_reason;

int pfm_claim(u32 flags, struct pfm_reason *why);
void pfm_unclaim(u32 flags);

#endif /* _PFM_CONTEXT_CLAIM_H */
