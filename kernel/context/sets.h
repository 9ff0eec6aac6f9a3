/* SPDX-License-Identifier: GPL-2.0-only */
/* A context's event sets: finding, creating and deleting them. */
#ifndef _PFM_CONTEXT_SETS_H
#define _PFM_CONTEXT_SETS_H

#include "context/context.h"

struct pfm_set *pfm_set_search(const struct pfm_context *ctx, u16 id,
			       struct pfm_reason *why);
struct pfm_set *pfm_set_find_counter(const struct pfm_context *ctx,
				     const struct pfarg_pmr *pmr,
				     struct pfm_reason *why);
__cold void pfm_explain_unused(u16 pmd, u16 id, struct pfm_reason *why);

struct pfm_set *pfm_set_add(struct pfm_context *ctx, u16 id);
int pfm_set_create(struct pfm_context *ctx, const struct pfarg_setdesc *desc,
		   struct pfm_reason *why);
int pfm_set_delete(struct pfm_context *ctx, u16 id, struct pfm_reason *why);
void pfm_sets_link(struct pfm_context *ctx);
void pfm_sets_free(struct pfm_context *ctx);

/*
 * Return the set that has this id. If there is none, say so in @why and return
 * NULL.
 */
static inline struct pfm_set *pfm_set_find(const struct pfm_context *ctx,
					   u16 id, struct pfm_reason *why)
{
	/*
	 * Most programs number their sets from 0 without gaps, and so need no
	 * search.
	 */
	if (likely(id < ctx->nr_sets)) {
		struct pfm_set *set =
			ctx->sets[array_index_nospec(id, ctx->nr_sets)];

		if (likely(set->id == id))
			return set;
	}
	return pfm_set_search(ctx, id, why);
}

#endif /* _PFM_CONTEXT_SETS_H */
