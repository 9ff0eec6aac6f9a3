// SPDX-License-Identifier: GPL-2.0-only
/*
 * PFM_FL_NOTIFY_BLOCK: the target sleeps on its way back to user mode. Queued
 * task work cannot be called back, so it keeps a blocker, and the module, for
 * as long as it needs, and never looks at the member or the context.
 */
#include <linux/freezer.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "perfmon.h"

struct pfm_blocker {
	struct callback_head work;
	wait_queue_head_t wait;
	refcount_t refs;
	bool queued; /* changes only on the target's CPU */
	bool blocked;
};

static void put_blocker(struct pfm_blocker *blocker)
{
	if (refcount_dec_and_test(&blocker->refs))
		kfree(blocker);
}

static void await_restart(struct callback_head *work)
{
	struct pfm_blocker *blocker =
		container_of(work, typeof(*blocker), work);

	WRITE_ONCE(blocker->queued, false);
	/* A signal ends the sleep, but the counters stay masked. */
	if (!(current->flags & PF_EXITING))
		wait_event_freezable(blocker->wait,
				     !READ_ONCE(blocker->blocked));
	put_blocker(blocker);
	module_put(THIS_MODULE);
}

struct pfm_blocker *pfm_blocker_alloc(void)
{
	struct pfm_blocker *blocker;

	blocker = kzalloc(sizeof(*blocker), GFP_KERNEL_ACCOUNT);
	if (blocker) {
		blocker->work.func = await_restart;
		init_waitqueue_head(&blocker->wait);
		refcount_set(&blocker->refs, 1);
	}
	return blocker;
}

/* Interrupts are off on @task's CPU, so the work cannot run before we return. */
void pfm_blocker_block(struct pfm_blocker *blocker, struct task_struct *task)
{
	WRITE_ONCE(blocker->blocked, true);
	if (READ_ONCE(blocker->queued) ||
	    !pfm_task_work_add(task, &blocker->work))
		return;
	WRITE_ONCE(blocker->queued, true);
	refcount_inc(&blocker->refs);
	__module_get(THIS_MODULE);
}

/* As the member's owner, which cannot wake anyone. */
void pfm_blocker_unblock(struct pfm_blocker *blocker)
{
	WRITE_ONCE(blocker->blocked, false);
}

void pfm_blocker_wake(struct pfm_blocker *blocker)
{
	wake_up(&blocker->wait);
}

void pfm_blocker_free(struct pfm_blocker *blocker)
{
	if (!blocker)
		return;
	pfm_blocker_unblock(blocker);
	pfm_blocker_wake(blocker);
	put_blocker(blocker);
}
