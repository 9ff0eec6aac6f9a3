/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding members, and reaching their state wherever they are running. */
#ifndef _PFM_MEMBER_H
#define _PFM_MEMBER_H

#include <linux/hash.h>
#include <linux/rculist.h>

#include "perfmon.h"

/* Every switch looks here. With 10,000 members, most chains are empty. */
#define PFM_MEMBER_BITS 14
extern struct hlist_head pfm_members[1 << PFM_MEMBER_BITS];

static inline struct hlist_head *pfm_member_chain(struct task_struct *task)
{
	return &pfm_members[hash_ptr(task, PFM_MEMBER_BITS)];
}

/* Under RCU. The member may be leaving; so may its context. */
static inline struct pfm_member *pfm_member_of(struct task_struct *task)
{
	struct pfm_member *member;

	hlist_for_each_entry_rcu(member, pfm_member_chain(task), node,
				 rcu_read_lock_any_held())
		if (READ_ONCE(member->task) == task)
			return member;
	return NULL;
}

/* Under RCU: @task's member, if that is one of @ctx. */
static inline struct pfm_member *pfm_member_in(const struct pfm_context *ctx,
					       struct task_struct *task)
{
	struct pfm_member *member = task ? pfm_member_of(task) : NULL;

	return member && member->ctx == ctx ? member : NULL;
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

/*
 * switch.c. A pfm_member_fn runs as the member's owner: with interrupts off,
 * and perhaps on another CPU. The caller holds no spinlock, and may hold RCU.
 */
typedef void (*pfm_member_fn)(struct pfm_member *member, void *arg);

/* Stops the member's counters, calls @fn if given, and lets them go on. */
void pfm_member_change(struct pfm_member *member, pfm_member_fn fn, void *arg);
/* Brings its tally up to date, and calls @fn, which only looks. */
void pfm_member_inspect(struct pfm_member *member, pfm_member_fn fn, void *arg);
/* The same, but does not read the clock, and leaves the times behind. */
void pfm_member_inspect_events(struct pfm_member *member, pfm_member_fn fn,
			       void *arg);

/* Has every running member act on the context's halts. */
void pfm_context_refresh(struct pfm_context *ctx);
/* Brings a group's totals up to date. */
void pfm_group_collect(struct pfm_context *ctx);
/* A cross-call: binds the member that was just added for this CPU or task. */
void pfm_bind_current(void *unused);

/* pfm_member_change() for the member, if any, of a context that is no group. */
static inline void pfm_context_change(struct pfm_context *ctx, pfm_member_fn fn,
				      void *arg)
{
	if (ctx->member)
		pfm_member_change(ctx->member, fn, arg);
	else
		fn(NULL, arg);
}

/* read.c */
int pfm_inspect(struct pfm_file *f, u32 id, pfm_member_fn fn, void *arg);

#endif /* _PFM_MEMBER_H */
