// SPDX-License-Identifier: GPL-2.0-only
/*
 * A blocked target sleeps in task work, on its way back to user mode. Task work
 * cannot be cancelled from a module. So the work holds its own references to
 * the blocker and to the module, and never looks at the member or the context.
 *
 * The work has to return whenever the kernel wants the target in get_signal(),
 * to be frozen, stopped, traced or killed. It cannot queue itself again,
 * because it would then run again before get_signal() did. Instead,
 * pfm_blocker_enforce() queues it when the target is next switched in, has
 * taken a signal, or is about to enter user mode.
 *
 * As in the original perfmon2, only a signal that has a handler ends the
 * blocking early. The counters then stay masked.
 */
#include <linux/freezer.h>
#include <linux/irq_work.h>
#include <linux/module.h>
#include <linux/sched/signal.h>

#include "base/quota.h"
#include "base/task_work.h"
#include "output/blocker.h"
#include "pmu.h"

/**
 * struct pfm_blocker - what a blocked target sleeps on
 * @work: the task work in which it sleeps
 * @interrupt: does nothing but interrupt it. See pfm_blocker_enforce_late()
 * @wait: where it sleeps
 * @refs: one for the member, and one while @work is queued or running
 * @queued: true while @work is queued. Only the target's CPU changes this
 * @blocked: true from the overflow until the restart
 */
struct pfm_blocker {
	struct callback_head work;
	struct irq_work interrupt;
	wait_queue_head_t wait;
	refcount_t refs;
	bool queued;
	bool blocked;
};

static void put_blocker(struct pfm_blocker *blocker)
{
	if (refcount_dec_and_test(&blocker->refs))
		pfm_free_rcu(blocker);
}

/*
 * Return true if get_signal() has something to do. Otherwise clear the thread
 * flags that would end a sleep at once. io_uring sets one of them for its own
 * task work, which can wait until after the restart.
 */
static bool signal_work_is_due(void)
{
	struct sighand_struct *sighand =
		rcu_dereference_protected(current->sighand, true);
	sigset_t signals;
	bool due;

	clear_notify_signal();
	spin_lock_irq(&sighand->siglock);
	sigorsets(&signals, &current->pending.signal,
		  &current->signal->shared_pending.signal);
	sigandnsets(&signals, &signals, &current->blocked);
	due = !sigisemptyset(&signals) || freezing(current) ||
	      current->jobctl & (JOBCTL_PENDING_MASK | JOBCTL_TRAP_FREEZE);
	update_thread_flag(TIF_SIGPENDING, due);
	spin_unlock_irq(&sighand->siglock);
	return due;
}

static void await_restart(struct callback_head *work)
{
	struct pfm_blocker *blocker =
		container_of(work, typeof(*blocker), work);

	irq_work_sync(&blocker->interrupt);
	WRITE_ONCE(blocker->queued, false);
	while (READ_ONCE(blocker->blocked) && !(current->flags & PF_EXITING)) {
		if (signal_work_is_due()) {
			pfm_arch_trace_next_return();
			break;
		}
		wait_event_freezable(blocker->wait,
				     !READ_ONCE(blocker->blocked));
	}
	put_blocker(blocker);
	module_put(THIS_MODULE);
}

static void do_nothing(struct irq_work *work)
{
}

/* Return a blocker that does not block yet, or NULL for lack of memory. */
struct pfm_blocker *pfm_blocker_alloc(struct pfm_quota *quota)
{
	struct pfm_blocker *blocker = pfm_alloc(quota, sizeof(*blocker));

	if (blocker) {
		blocker->work.func = await_restart;
		blocker->interrupt = IRQ_WORK_INIT_HARD(do_nothing);
		init_waitqueue_head(&blocker->wait);
		refcount_set(&blocker->refs, 1);
	}
	return blocker;
}

/**
 * pfm_blocker_enforce() - see to it that a blocked target goes to sleep
 * @blocker: the target's. If it is not blocking, this does nothing
 * @task: the target
 *
 * Context: On the target's CPU with interrupts off, so that the work cannot run
 * before this has taken its references. It may be in an NMI.
 * Return: true if this call has queued the task work.
 */
bool pfm_blocker_enforce(struct pfm_blocker *blocker, struct task_struct *task)
{
	if (!READ_ONCE(blocker->blocked) || READ_ONCE(blocker->queued) ||
	    !pfm_task_work_add(task, &blocker->work))
		return false;
	WRITE_ONCE(blocker->queued, true);
	refcount_inc(&blocker->refs);
	__module_get(THIS_MODULE);
	return true;
}

/*
 * Enforce the blocking of the current task, which is so close to user mode that
 * the kernel has already looked for task work. An interrupt brings it back
 * before its first instruction there, and makes the kernel look again.
 */
void pfm_blocker_enforce_late(struct pfm_blocker *blocker)
{
	if (pfm_blocker_enforce(blocker, current))
		irq_work_queue(&blocker->interrupt);
}

/* Block @task until pfm_blocker_unblock(). The context is as for enforcing. */
void pfm_blocker_block(struct pfm_blocker *blocker, struct task_struct *task)
{
	WRITE_ONCE(blocker->blocked, true);
	pfm_blocker_enforce(blocker, task);
}

/*
 * End the blocking. The member's owner calls this, and may not wake anyone. So
 * a target that is asleep also needs pfm_blocker_wake() afterwards.
 */
void pfm_blocker_unblock(struct pfm_blocker *blocker)
{
	WRITE_ONCE(blocker->blocked, false);
}

void pfm_blocker_wake(struct pfm_blocker *blocker)
{
	wake_up(&blocker->wait);
}

/* Let the target go, and drop the member's reference. @blocker may be NULL. */
void pfm_blocker_free(struct pfm_blocker *blocker)
{
	if (!blocker)
		return;
	pfm_blocker_unblock(blocker);
	pfm_blocker_wake(blocker);
	put_blocker(blocker);
}
