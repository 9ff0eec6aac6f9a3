/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding members, and reaching their state wherever they are running. */
#ifndef _PFM_MEMBER_H
#define _PFM_MEMBER_H

#include <linux/hash.h>
#include <linux/rculist.h>

#include "perfmon.h"

/* Under RCU: @task's member, if that is one of @ctx. */
static inline struct pfm_member *pfm_member_in(const struct pfm_context *ctx,
					       struct task_struct *task)
{
	struct pfm_member *member = task ? pfm_member_of(task) : NULL;

	return member && pfm_context_of(member) == ctx ? member : NULL;
}

/* inherit.c */
void pfm_inherit(struct pfm_member *parent, struct task_struct *child);
void pfm_lose_thread(struct pfm_context *ctx, int error);

/* member.c */
void pfm_members_prepare(struct pfm_context *ctx);
struct pfm_member *pfm_member_from(struct pfm_context *ctx, u32 id);
struct pfm_member *pfm_member_by_id(struct pfm_context *ctx, u32 id);
void pfm_members_each(struct pfm_context *ctx,
		      void (*fn)(struct pfm_member *member));
struct pfm_member *pfm_member_alloc(struct pfm_context *ctx, gfp_t gfp);
int pfm_member_add(struct pfm_context *ctx, struct pfm_member *member,
		   struct task_struct *task, struct pfm_set *set,
		   unsigned long halts);
void pfm_member_identify(struct pfm_member *member);
void pfm_member_evict(struct pfm_member *member);
void pfm_member_leave(struct pfm_member *member);
void pfm_member_free(struct pfm_member *member);
void pfm_members_remove(struct pfm_context *ctx);

static inline void pfm_context_refresh(struct pfm_context *ctx)
{
	if (pfm_is_group(ctx))
		pfm_group_refresh(&ctx->common);
	else
		pfm_member_change(ctx->member, NULL, NULL);
}

#endif /* _PFM_MEMBER_H */
