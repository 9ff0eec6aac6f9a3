/* SPDX-License-Identifier: GPL-2.0-only */
/* The first and the last step of writing any register, be it a PMC or a PMD. */
#ifndef _PFM_CONTEXT_WRITE_H
#define _PFM_CONTEXT_WRITE_H

#include "context/access.h"
#include "context/sets.h"
#include "context/unload.h"
#include "cpu/owner.h"

/* Return a bit for each kind of core that these PFM_REGFL_* name. */
static inline unsigned int pfm_kinds_in(u32 flags)
{
	return (flags & PFM_REGFL_KINDS) / PFM_REGFL_KIND(0);
}

/*
 * Return the set that has this id if the caller may write to it now, or else an
 * ERR_PTR().
 */
static inline struct pfm_set *pfm_set_to_write(const struct pfm_context *ctx,
					       u16 id,
					       const struct pfm_caller *caller)
{
	if (pfm_is_loaded(ctx)) {
		if (pfm_is_group(ctx))
			return ERR_PTR(pfm_refuse(
				caller->why, -EBUSY,
				"a loaded group's registers cannot be written"));
		if (pfm_may_change(ctx, caller))
			return ERR_PTR(-EPERM);
	}
	return pfm_set_find(ctx, id, caller->why) ?: ERR_PTR(-EINVAL);
}

/*
 * Call @fn to change a set. If a member counts in the context's sets, @fn runs
 * as its owner. Otherwise @fn gets NULL for the member.
 */
static __always_inline void pfm_change_set(struct pfm_context *ctx,
					   pfm_member_fn fn, void *arg)
{
	if (ctx->member)
		pfm_member_change(ctx->member, fn, arg);
	else
		fn(NULL, arg);
}

/*
 * Call this before a write that may bring a register into use. A group's exited
 * members have room only for the registers that were in use at the load, so
 * they have to go.
 */
static inline void pfm_forget_exited(struct pfm_context *ctx)
{
	if (pfm_is_group(ctx))
		pfm_unload(ctx);
}

#endif /* _PFM_CONTEXT_WRITE_H */
