// SPDX-License-Identifier: GPL-2.0-only
/* Adding members to the table in which hooks find them, and taking them out. */
#include <linux/sched/task.h>

#include "cpu/lookup.h"

struct hlist_head pfm_members[1 << PFM_MEMBER_BITS];

/* Only writers take this lock. It nests inside a context's lock. */
static DEFINE_SPINLOCK(members_lock);

/* Part @member from its task, and drop its reference to that task. */
void pfm_member_unhash(struct pfm_member *member)
{
	spin_lock(&members_lock);
	hlist_del_rcu(&member->node);
	spin_unlock(&members_lock);
	put_task_struct(member->task);
	WRITE_ONCE(member->task, NULL);
}

/**
 * pfm_member_hash() - make a member that of a task
 * @member: a new member, which takes a reference to the task
 * @task: the task
 *
 * Hooks may see the member even if this fails, so it must be freed through RCU.
 *
 * Return: 0, -EEXIST if the task has a member already, or -ESRCH if it is
 * exiting.
 */
int pfm_member_hash(struct pfm_member *member, struct task_struct *task)
{
	spin_lock(&members_lock);
	if (pfm_member_of(task)) {
		spin_unlock(&members_lock);
		return -EEXIST;
	}
	member->task = get_task_struct(task);
	hlist_add_head_rcu(&member->node, pfm_member_chain(task));
	spin_unlock(&members_lock);

	/*
	 * Either the task's exit hook finds the member, or we see the task
	 * exiting. do_exit() has full barriers between setting the flag and the
	 * tracepoint.
	 */
	smp_mb();
	if (READ_ONCE(task->flags) & PF_EXITING) {
		pfm_member_unhash(member);
		return -ESRCH;
	}
	return 0;
}
