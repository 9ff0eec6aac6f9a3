// SPDX-License-Identifier: GPL-2.0-only
/*
 * PFM_FL_NOTIFY_BLOCK: the target sleeps on its way back to user mode. Queued
 * task work cannot be called back, so it keeps a blocker, and the module, for
 * as long as it needs, and never looks at the member or the context.
 *
 * The work has to return whenever the kernel wants the target in get_signal():
 * to be frozen, stopped, traced or killed. It cannot queue itself again, since
 * it would run again before that. Instead it is queued when the target is next
 * switched in, has taken a signal, or is about to enter user mode. Only a signal
 * that has a handler ends the blocking early, as in the original; the counters
 * then stay masked.
 */
#include <linux/freezer.h>
#include <linux/module.h>
#include <linux/sched/signal.h>

#include "cpu.h"

struct pfm_blocker {
	struct callback_head work;
	struct irq_work recall; /* see pfm_on_return() */
	wait_queue_head_t wait;
	refcount_t refs;
	bool queued; /* changes only on the target's CPU */
	bool blocked;
};

static void put_blocker(struct pfm_blocker *blocker)
{
	if (refcount_dec_and_test(&blocker->refs))
		pfm_free_rcu(blocker);
}

/*
 * Has get_signal() something to do? If not, this clears the flags that would
 * end a sleep. io_uring sets one for its task work, which can wait its turn.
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

	irq_work_sync(&blocker->recall);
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

struct pfm_blocker *pfm_blocker_alloc(struct pfm_quota *quota)
{
	struct pfm_blocker *blocker = pfm_alloc(quota, sizeof(*blocker));

	if (blocker) {
		blocker->work.func = await_restart;
		blocker->recall = IRQ_WORK_INIT_HARD(do_nothing);
		init_waitqueue_head(&blocker->wait);
		refcount_set(&blocker->refs, 1);
	}
	return blocker;
}

/*
 * If @task is blocked, sees to it that it goes to sleep. Interrupts are off on
 * its CPU, so the work cannot run before we return. Returns whether this has
 * queued the work.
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

void pfm_blocker_block(struct pfm_blocker *blocker, struct task_struct *task)
{
	WRITE_ONCE(blocker->blocked, true);
	pfm_blocker_enforce(blocker, task);
}

/* As the member's owner, which cannot wake anyone. */
void pfm_blocker_unblock(struct pfm_blocker *blocker)
{
	WRITE_ONCE(blocker->blocked, false);
}

/* The signal_deliver tracepoint. Interrupts are off. */
void pfm_on_signal(void *data, int signal, struct kernel_siginfo *info,
		   struct k_sigaction *action)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();
	struct pfm_blocker *blocker = cpu->member ? cpu->member->blocker : NULL;

	if (blocker) {
		if (action->sa.sa_handler == SIG_DFL ||
		    action->sa.sa_handler == SIG_IGN)
			pfm_blocker_enforce(blocker, current);
		else
			pfm_blocker_unblock(blocker);
	}
	pfm_cpu_leave(cpu);
}

/*
 * PFM_ARCH_RETURN_TRACEPOINT. A blocked target gets this far if get_signal()
 * found nothing to do after all: it was thawed in time, say, or another thread
 * took the signal. The kernel has already looked for task work, so an interrupt
 * has to bring the target back from the threshold of user mode.
 */
void pfm_on_return(void *data, PFM_ARCH_RETURN_ARG_TYPE unused)
{
	struct pfm_blocker *blocker;
	struct pfm_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	cpu = pfm_cpu_enter();
	blocker = cpu->member ? cpu->member->blocker : NULL;
	if (blocker && pfm_blocker_enforce(blocker, current))
		irq_work_queue(&blocker->recall);
	pfm_cpu_leave(cpu);
	local_irq_restore(flags);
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
