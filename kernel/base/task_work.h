/* SPDX-License-Identifier: GPL-2.0-only */
/* Task work. Upstream does not export task_work_add(), so this stands in. */
#ifndef _PFM_BASE_TASK_WORK_H
#define _PFM_BASE_TASK_WORK_H

#include <linux/sched.h>

/**
 * pfm_task_work_add() - have a task run a function before it enters user mode
 * @task: a task that is on this CPU, is about to be, or has never run. So no
 *	interrupt is needed to make it notice
 * @work: holds the function
 *
 * Context: Any, even an NMI.
 * Return: false if @task is exiting, in which case nothing was queued.
 */
static inline bool pfm_task_work_add(struct task_struct *task,
				     struct callback_head *work)
{
	if (task->flags & PF_EXITING)
		return false;
	do
		work->next = READ_ONCE(task->task_works);
	while (cmpxchg(&task->task_works, work->next, work) != work->next);
	set_tsk_thread_flag(task, TIF_NOTIFY_RESUME);
	return true;
}

#endif /* _PFM_BASE_TASK_WORK_H */
