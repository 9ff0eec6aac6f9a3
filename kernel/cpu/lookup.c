// SPDX-License-Identifier: GPL-2.0-only
/* Adding members to the chains that the hooks search, and taking them out. */
#include <linux/sched/task.h>

#include "cpu/lookup.h"
#include "cpu/state.h"
#include "cpu/turns.h"

struct hlist_head pfm_members[1 << PFM_MEMBER_BITS];

/* Only writers take this lock. It nests inside a context's lock. */
static DEFINE_SPINLOCK(members_lock);

/*
 * Say whether the members of @task in @chain leave room for one more, of this
 * context. One user may own many ids, so the limit for each is not enough to
 * keep room for the administrator.
 */
static int check_room(const struct hlist_head *chain,
		      const struct task_struct *task,
		      const struct pfm_common *new)
{
	unsigned int most = new->loader_capable ? PFM_MAX_SHARERS :
						  PFM_MAX_INCAPABLE;
	unsigned int own = 0, incapable = 0, all = 0;
	const struct pfm_member *member;

	hlist_for_each_entry(member, chain, node) {
		const struct pfm_common *old = member->common;

		if (member->task != task || pfm_shares(old) != pfm_shares(new))
			continue;
		if (!pfm_shares(new))
			return -EEXIST;
		own += uid_eq(old->user, new->user);
		incapable += !old->loader_capable;
		all++;
	}
	if (own == PFM_MAX_SHARING)
		return -EDQUOT;
	if (all == PFM_MAX_SHARERS || incapable == most)
		return -ENOSPC;
	return 0;
}

static int add(struct hlist_head *chain, struct pfm_member *member,
	       struct task_struct *task)
{
	int error;

	spin_lock(&members_lock);
	error = check_room(chain, task, member->common);
	if (!error) {
		member->task = task ? get_task_struct(task) : NULL;
		hlist_add_head_rcu(&member->node, chain);
	}
	spin_unlock(&members_lock);
	return error;
}

/*
 * Make a new member one of a CPU's, which binds it in pfm_bind_current().
 * Return as pfm_member_hash() does.
 */
int pfm_member_link(struct pfm_member *member, unsigned int cpu)
{
	return add(&per_cpu(pfm_cpus, cpu).system_members, member, NULL);
}

/* Take a member out of its chain. */
void pfm_member_unlink(struct pfm_member *member)
{
	spin_lock(&members_lock);
	hlist_del_rcu(&member->node);
	spin_unlock(&members_lock);
}

/* Part @member from its task, and drop its reference to that task. */
void pfm_member_unhash(struct pfm_member *member)
{
	pfm_member_unlink(member);
	put_task_struct(member->task);
	WRITE_ONCE(member->task, NULL);
}

/**
 * pfm_member_hash() - make a member one of a task's
 * @member: a new member, which takes a reference to the task
 * @task: the task
 *
 * Hooks may see the member even if this fails, so it must be freed through RCU.
 *
 * Return: 0; -EEXIST if neither the member nor another of the task's shares;
 * -EDQUOT or -ENOSPC if the task has too many that do, of this user or of all;
 * or -ESRCH if it is exiting.
 */
int pfm_member_hash(struct pfm_member *member, struct task_struct *task)
{
	int error = add(pfm_member_chain(task), member, task);

	if (error)
		return error;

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
