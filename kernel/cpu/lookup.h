/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finding a task's member. A module cannot add a field to struct task_struct,
 * so the members of all contexts are in one hash table, keyed by the task's
 * address.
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

static inline struct hlist_head *pfm_member_chain(struct task_struct *task)
{
	return &pfm_members[hash_ptr(task, PFM_MEMBER_BITS)];
}

/*
 * Return @task's member, or NULL. The caller is in an RCU read-side section.
 * That keeps the member and its context in memory, although both may be on
 * their way out.
 */
static inline struct pfm_member *pfm_member_of(struct task_struct *task)
{
	struct pfm_member *member;

	hlist_for_each_entry_rcu(member, pfm_member_chain(task), node,
				 rcu_read_lock_any_held())
		if (READ_ONCE(member->task) == task)
			return member;
	return NULL;
}

#endif /* _PFM_CPU_LOOKUP_H */
