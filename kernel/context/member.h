/* SPDX-License-Identifier: GPL-2.0-only */
/* Adding members to a context, finding them there, and removing them. */
#ifndef _PFM_CONTEXT_MEMBER_H
#define _PFM_CONTEXT_MEMBER_H

#include "context/context.h"
#include "cpu/lookup.h"

void pfm_members_prepare(struct pfm_context *ctx);
struct pfm_member *pfm_member_alloc(struct pfm_context *ctx, gfp_t gfp);
int pfm_member_add(struct pfm_context *ctx, struct pfm_member *member,
		   struct task_struct *task, struct pfm_set *set,
		   unsigned long halts);
void pfm_member_identify(struct pfm_member *member);

void pfm_member_evict(struct pfm_member *member);
void pfm_member_leave(struct pfm_member *member);
void pfm_member_free(struct pfm_member *member);

struct pfm_member *pfm_member_from(struct pfm_context *ctx, u32 id);
struct pfm_member *pfm_member_by_id(struct pfm_context *ctx, u32 id);
void pfm_members_each(struct pfm_context *ctx,
		      void (*fn)(struct pfm_member *member));

/* Return @task's member of @ctx, or NULL. The caller holds RCU. */
static inline struct pfm_member *pfm_member_in(const struct pfm_context *ctx,
					       struct task_struct *task)
{
	struct pfm_member *member;

	if (!task)
		return NULL;
	pfm_for_each_member(member, task)
		if (member->common == &ctx->common)
			break;
	return member;
}

#endif /* _PFM_CONTEXT_MEMBER_H */
