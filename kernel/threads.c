// SPDX-License-Identifier: GPL-2.0-only
/* Walking the threads of a process, however many, without holding up the CPU. */
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "perfmon.h"

/*
 * Returns a reference to the thread that follows @prev in @task's process, or
 * NULL at the end, and drops the reference to @prev. The caller may sleep in
 * between.
 *
 * A thread that has gone no longer leads anywhere, so the walk then begins
 * again, and may give a thread twice. That is rare, because the walk does not
 * stop at a thread that is exiting, apart from the leader, which goes last.
 */
struct task_struct *pfm_next_thread(struct task_struct *task,
				    struct task_struct *prev)
{
	struct list_head *head = &task->signal->thread_head, *node;
	struct task_struct *next;

	cond_resched();
	rcu_read_lock();
	node = prev && pid_alive(prev) ? &prev->thread_node : head;
	while ((next = list_next_or_null_rcu(head, node, struct task_struct,
					     thread_node))) {
		if (!(next->flags & PF_EXITING) || thread_group_leader(next)) {
			get_task_struct(next);
			break;
		}
		node = &next->thread_node;
	}
	rcu_read_unlock();
	if (prev)
		put_task_struct(prev);
	return next;
}
