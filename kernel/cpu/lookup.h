/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finding the members of a task or a CPU. A module cannot add a field to struct
 * task_struct, so the members of all threads are in one hash table, keyed by
 * the task's address. Each CPU has one more such chain for its own members.
 */
#ifndef _PFM_CPU_LOOKUP_H
#define _PFM_CPU_LOOKUP_H

#include <linux/hash.h>
#include <linux/rculist.h>

#include "cpu/member.h"

/*
 * Every switch looks here, so most chains should be empty even with 10,000
 * members.
 */
#define PFM_MEMBER_BITS 14
extern struct hlist_head pfm_members[1 << PFM_MEMBER_BITS];

int pfm_member_hash(struct pfm_member *member, struct task_struct *task);
void pfm_member_unhash(struct pfm_member *member);
int pfm_member_link(struct pfm_member *member, unsigned int cpu);
void pfm_member_unlink(struct pfm_member *member);

static inline struct hlist_head *pfm_member_chain(struct task_struct *task)
{
	return &pfm_members[hash_ptr(task, PFM_MEMBER_BITS)];
}

/*
 * Return the first member of @task from the node that *@link points to, or
 * NULL. The caller is in an RCU read-side section. That keeps the member and
 * its context in memory, although both may be on their way out.
 */
static __always_inline struct pfm_member *
pfm_member_at(struct hlist_node __rcu **link, const struct task_struct *task)
{
	struct hlist_node *node;

	while ((node = rcu_dereference_check(*link,
					     rcu_read_lock_any_held()))) {
		struct pfm_member *member =
			hlist_entry(node, struct pfm_member, node);

		if (READ_ONCE(member->task) == task)
			return member;
		link = &hlist_next_rcu(node);
	}
	return NULL;
}

static __always_inline struct pfm_member *
pfm_first_member(struct task_struct *task)
{
	return pfm_member_at(&hlist_first_rcu(pfm_member_chain(task)), task);
}

/* @member may have left @task since it was found. */
static __always_inline struct pfm_member *
pfm_next_member(struct pfm_member *member, const struct task_struct *task)
{
	return pfm_member_at(&hlist_next_rcu(&member->node), task);
}

/* Set @member to each member of @task in turn, under RCU. */
#define pfm_for_each_member(member, task)                 \
	for ((member) = pfm_first_member(task); (member); \
	     (member) = pfm_next_member(member, task))

/* Return @task's member that does not share, or NULL. The caller holds RCU. */
static inline struct pfm_member *pfm_exclusive_member(struct task_struct *task)
{
	struct pfm_member *member;

	pfm_for_each_member(member, task)
		if (!pfm_shares(member->common))
			break;
	return member;
}

#endif /* _PFM_CPU_LOOKUP_H */
