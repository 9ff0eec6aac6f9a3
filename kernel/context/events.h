/* SPDX-License-Identifier: GPL-2.0-only */
/* A sharing context's events, and the counters that each may use. */
#ifndef _PFM_CONTEXT_EVENTS_H
#define _PFM_CONTEXT_EVENTS_H

struct pfarg_pmr;
struct pfm_caller;
struct pfm_context;
struct pfm_set;

void pfm_events_update(struct pfm_set *set);
int pfm_allow_counters(struct pfm_context *ctx, const struct pfarg_pmr *pmr,
		       const struct pfm_caller *caller);

#endif /* _PFM_CONTEXT_EVENTS_H */
