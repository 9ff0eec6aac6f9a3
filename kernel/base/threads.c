// SPDX-License-Identifier: GPL-2.0-only
/*
 * Walking the threads of a process, however many, without holding up the CPU.
 */
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "base/threads.h"

/**
 * pfm_next_thread() - step to the next thread of a process
 * @task: any thread of the process
 * @prev: what the last call returned, whose reference this drops; or NULL
 *
 * The caller may sleep between two calls. If @prev has been released meanwhile,
 * its link to the next thread is stale. The walk then begins again, and so may
 * return a thread twice. That is rare, because the walk skips threads that are
 * exiting. It does not skip the leader, which is always released last.
 *
 * Return: a reference to the next thread, or NULL at the end.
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
