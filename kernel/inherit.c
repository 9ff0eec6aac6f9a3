// SPDX-License-Identifier: GPL-2.0-only
/*
 * How a member's new thread or child joins the group.
 *
 * The hook that sees the new task cannot sleep, so it gets memory only if some
 * is free at that moment. Often there is none although there could be: a cgroup
 * is normally full of page cache. The task then becomes a latecomer. It gets
 * the memory itself, in task work, before its first instruction in user mode.
 */
#include <linux/module.h>
#include <linux/slab.h>

#include "member.h"

/* A latecomer counts as live, so that the group does not end without it. */
struct latecomer {
	struct callback_head work;
	struct pfm_context *ctx; /* pinned */
	u64 unloads; /* ctx->unloads at the fork. If that changes, it is too late */
	struct pfm_set *set;
	unsigned long halts;
};

/* The group should have had a thread, or kept it, and could not. */
void pfm_lose_thread(struct pfm_context *ctx, int error)
{
	lockdep_assert_held(&ctx->lock);
	ctx->lost++;
	if (error == -ENOMEM)
		pfm_limit_applied(&ctx->common.limits, PFM_LIMIT_MEMORY);
}

/* Consumes @member, which is NULL if there was no memory. */
static void join(struct pfm_context *ctx, struct pfm_member *member,
		 struct task_struct *task, struct pfm_set *set,
		 unsigned long halts)
{
	int error = pfm_member_add(ctx, member, task, set, halts);

	/* A task that is exiting already will never run in user mode. */
	if (error && error != -ESRCH)
		pfm_lose_thread(ctx, error);
}

static void join_late(struct callback_head *work)
{
	struct latecomer *late = container_of(work, struct latecomer, work);
	struct pfm_context *ctx = late->ctx;
	struct pfm_member *member = pfm_member_alloc(ctx, PFM_GFP_SLEEP);

	rcu_read_lock();
	spin_lock(&ctx->lock);
	if (ctx->unloads == late->unloads) {
		join(ctx, member, current, late->set, late->halts);
		pfm_count_leaver(ctx);
	} else {
		pfm_free_rcu(member);
	}
	spin_unlock(&ctx->lock);
	rcu_read_unlock();

	local_irq_disable();
	pfm_bind_current(NULL);
	local_irq_enable();

	pfm_context_unpin(ctx);
	kfree(late);
	module_put(THIS_MODULE);
}

static bool come_late(struct pfm_context *ctx, struct task_struct *task,
		      struct pfm_set *set, unsigned long halts)
{
	struct latecomer *late;

	/* io_uring's and vhost's workers do their work before any task work. */
	if (task->flags & (PF_IO_WORKER | PF_USER_WORKER))
		return false;
	/* Nobody is charged for this: it is gone before the task has begun. */
	late = kmalloc(sizeof(*late), GFP_ATOMIC | __GFP_NOWARN);
	if (!late)
		return false;
	*late = (struct latecomer){ .work.func = join_late,
				    .ctx = ctx,
				    .unloads = ctx->unloads,
				    .set = set,
				    .halts = halts };
	ctx->live++;
	refcount_inc(&ctx->pins);
	__module_get(THIS_MODULE);
	pfm_task_work_add(task, &late->work);
	return true;
}

/* Under RCU. @child has not run yet, and begins as @parent is now. */
void pfm_inherit(struct pfm_member *parent, struct task_struct *child)
{
	unsigned long off = READ_ONCE(parent->halts) & BIT(PFM_HALT_OFF);
	struct pfm_set *set = READ_ONCE(parent->set);
	struct pfm_context *ctx = pfm_context_of(parent);
	struct pfm_member *member;

	lockdep_assert_held(&ctx->lock);
	member = pfm_member_alloc(ctx, PFM_GFP_NOWAIT);
	if (member || !come_late(ctx, child, set, off))
		join(ctx, member, child, set, off);
}
