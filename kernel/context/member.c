// SPDX-License-Identifier: GPL-2.0-only
/*
 * A member's life has four steps:
 *
 * 1. It is added, under the context's lock.
 * 2. It is evicted from its CPU for good. That may take a cross-call, so no
 *    lock is held.
 * 3. It leaves its thread, under the lock again.
 * 4. It is freed, after a grace period.
 *
 * An exit and an unload can race through the last three steps, so each of those
 * may be repeated. The hooks take these steps too, so nothing in this file
 * needs the context's mutex.
 */
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>

#include "context/fast.h"
#include "context/member.h"
#include "context/session.h"
#include "cpu/kinds.h"
#include "cpu/owner.h"
#include "cpu/pace.h"
#include "cpu/software.h"
#include "output/blocker.h"

/*
 * A group's members have room only for the counters, the paces and the records
 * that its sets use. A tally has the counts, then the paces, any table by kind,
 * the records, and any times apart.
 */
static void size_tallies(struct pfm_context *ctx)
{
	unsigned long counters = 0;
	size_t records = 0;
	bool paced = false;
	struct pfm_tally *tally;

	for (unsigned int i = 0; i < ctx->nr_sets; i++) {
		const struct pfm_set *set = ctx->sets[i];

		counters |= pfm_set_running(set) | set->used;
		paced |= !!set->paced;
		if (set->tally->records)
			records = pfm_records_size();
	}
	ctx->counts_size = ALIGN(struct_size(tally, counts, fls_long(counters)),
				 sizeof(u64));
	ctx->paces_size = paced * fls_long(counters) * sizeof(*tally->paces);
	ctx->common.tally_counters = fls_long(counters);
	ctx->common.tally_size = ctx->counts_size + ctx->paces_size +
				 pfm_by_kind_size(fls_long(counters)) + records;
	if (ctx->flags & PFM_FL_SEPARABLE)
		ctx->common.tally_size += PFM_APART_SIZE;
	WRITE_ONCE(ctx->tallies_size, ctx->nr_sets * ctx->common.tally_size);
}

/* Get the tallies ready for the members of a new load. */
void pfm_members_prepare(struct pfm_context *ctx)
{
	/*
	 * What the units recorded is about the last target, and is not the next
	 * one's to see.
	 */
	for (unsigned int i = 0; ctx->has_records && i < ctx->nr_sets; i++)
		if (ctx->sets[i]->tally->records)
			memset(ctx->sets[i]->tally->records, 0,
			       pfm_records_size());
	if (pfm_is_group(ctx))
		size_tallies(ctx);
}

static struct pfm_member *member_at(const struct rb_node *node)
{
	return rb_entry(node, struct pfm_member, by_id);
}

static bool has_lower_id(struct rb_node *a, const struct rb_node *b)
{
	return member_at(a)->id < member_at(b)->id;
}

/* Return the group's first member whose id is at least @id, or NULL. */
struct pfm_member *pfm_member_from(struct pfm_context *ctx, u32 id)
{
	struct rb_node *node = ctx->members.rb_node;
	struct pfm_member *first = NULL;

	lockdep_assert_held(&ctx->lock);
	while (node) {
		if (member_at(node)->id < id) {
			node = node->rb_right;
		} else {
			first = member_at(node);
			node = node->rb_left;
		}
	}
	return first;
}

/* Return the group's member that has exactly this id, or NULL. */
struct pfm_member *pfm_member_by_id(struct pfm_context *ctx, u32 id)
{
	struct pfm_member *member = pfm_member_from(ctx, id);

	return member && member->id == id ? member : NULL;
}

/*
 * Call @fn for each of a group's members, under RCU and with no lock held. A
 * group may have many thousands, so this offers the CPU to other tasks after
 * each one.
 */
void pfm_members_each(struct pfm_context *ctx,
		      void (*fn)(struct pfm_member *member))
{
	struct pfm_member *member;
	u32 id = 0;

	do {
		rcu_read_lock();
		spin_lock(&ctx->lock);
		member = pfm_member_from(ctx, id + 1);
		spin_unlock(&ctx->lock);
		if (member) {
			id = member->id;
			fn(member);
		}
		rcu_read_unlock();
		cond_resched();
	} while (member);
}

/*
 * Give @member the next id that is free, and tallies that start as copies of
 * the sets' own.
 */
static void join_group(struct pfm_context *ctx, struct pfm_member *member)
{
	do
		ctx->last_id = ctx->last_id % (PFM_MEMBER_SELF - 1) + 1;
	while (pfm_member_by_id(ctx, ctx->last_id));
	member->id = ctx->last_id;
	rb_add(&member->by_id, &ctx->members, has_lower_id);

	for (unsigned int i = 0; i < ctx->nr_sets; i++) {
		const struct pfm_set *set = ctx->sets[i];
		struct pfm_tally *tally = pfm_tally_of(member, set);
		void *paces = (void *)tally + ctx->counts_size;
		void *by_kind = paces + ctx->paces_size;

		memcpy(tally, set->tally, ctx->counts_size);
		if (set->paced)
			tally->paces = memcpy(paces, set->tally->paces,
					      ctx->paces_size);
		/* The rest is not copied, but starts as zeroes. */
		if (pfm_is_hybrid())
			tally->by_kind = by_kind;
		if (set->tally->records)
			tally->records =
				by_kind +
				pfm_by_kind_size(ctx->common.tally_counters);
		if (set->tally->apart)
			tally->apart = (void *)tally + ctx->common.tally_size -
				       PFM_APART_SIZE;
	}
}

/*
 * Note the ids of the member's thread, which an NMI cannot safely look up for
 * itself.
 */
void pfm_member_identify(struct pfm_member *member)
{
	struct pid_namespace *ns = member->common->pid_ns;

	WRITE_ONCE(member->tid, task_pid_nr_ns(member->task, ns));
	WRITE_ONCE(member->pid, task_tgid_nr_ns(member->task, ns));
}

/*
 * Return memory for pfm_member_add(), or NULL. Its size is right until the
 * context is next unloaded.
 */
struct pfm_member *pfm_member_alloc(struct pfm_context *ctx, gfp_t gfp)
{
	size_t size = sizeof(struct pfm_member) + READ_ONCE(ctx->tallies_size);
	size_t software =
		ctx->flags & PFM_FL_SOFTWARE ? sizeof(struct pfm_software) : 0;
	struct mem_cgroup *old_memcg = set_active_memcg(ctx->memcg);
	struct pfm_member *member =
		pfm_alloc_extra(ctx->quota, size + software, 0, gfp);

	set_active_memcg(old_memcg);
	if (software && member)
		member->software = (void *)member + size;
	return member;
}

/**
 * pfm_member_add() - add a member to a loaded context
 * @ctx: the context
 * @member: what pfm_member_alloc() returned, even if that was NULL. This
 *	consumes it in any case
 * @task: the member's thread, or NULL for the CPU of a system-wide context
 * @set: the set in which it begins
 * @halts: the halts with which it begins
 *
 * The member is bound at its thread's next switch, or by pfm_bind_current().
 *
 * Context: The caller holds RCU and the context's lock.
 * Return: 0, -ENOMEM, or an error of pfm_member_hash().
 */
int pfm_member_add(struct pfm_context *ctx, struct pfm_member *member,
		   struct task_struct *task, struct pfm_set *set,
		   unsigned long halts)
{
	unsigned long flags;
	int error;

	lockdep_assert_held(&ctx->lock);
	/* A new thread can be found both by a load and by the fork hook. */
	if (pfm_is_group(ctx) && pfm_member_in(ctx, task)) {
		pfm_free_rcu(member);
		return 0;
	}
	if (!member)
		return -ENOMEM;

	raw_spin_lock_init(&member->lock);
	member->common = &ctx->common;
	member->cpu = -1;
	member->halts = halts | BIT(PFM_HALT_NEW);
	if (member->software && task)
		member->software->nr_migrations = task->se.nr_migrations;
	error = task ? pfm_member_hash(member, task) :
		       pfm_member_link(member, ctx->target_cpu);
	if (error) {
		pfm_free_rcu(member);
		return error;
	}
	if (task)
		pfm_member_identify(member);
	if (pfm_is_group(ctx))
		join_group(ctx, member);
	else
		ctx->member = member;

	for (unsigned int i = 0; i < ctx->nr_sets; i++)
		if (ctx->sets[i]->paced)
			pfm_paces_begin(member, ctx->sets[i], ctx->joined);

	raw_spin_lock_irqsave(&member->lock, flags);
	pfm_set_enter(member, set);
	__clear_bit(PFM_HALT_NEW, &member->halts);
	raw_spin_unlock_irqrestore(&member->lock, flags);
	ctx->live++;
	ctx->joined++;
	return 0;
}

static void mark_evicted(struct pfm_member *member, void *unused)
{
	if (member->software)
		pfm_software_update(member, NULL);
	if (!__test_and_set_bit(PFM_HALT_EVICTED, &member->halts) &&
	    member->set && member->set->paced)
		pfm_paces_end(member);
}

/*
 * Stop a member for good. When this returns, its tallies are final, and no CPU
 * refers to it.
 */
void pfm_member_evict(struct pfm_member *member)
{
	pfm_member_change(member, mark_evicted, NULL);
}

/*
 * Part an evicted member from its thread. If it was the last live one, that
 * ends the session.
 */
void pfm_member_leave(struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);

	lockdep_assert_held(&ctx->lock);
	if (!member->task)
		return;

	if (pfm_in_group(member))
		get_task_comm(member->comm, member->task);
	pfm_member_unhash(member);
	pfm_fast_disarm(member);
	pfm_blocker_free(member->blocker);
	member->blocker = NULL;
	pfm_session_leave(ctx);
}

/*
 * Take an evicted member that has no thread out of its context, and free it
 * after a grace period.
 */
void pfm_member_free(struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);

	lockdep_assert_held(&ctx->lock);
	/*
	 * A cleared node marks any member as freed already, even one that was
	 * never in the tree.
	 */
	if (RB_EMPTY_NODE(&member->by_id))
		return;
	if (pfm_in_group(member))
		rb_erase(&member->by_id, &ctx->members);
	else if (ctx->flags & PFM_FL_SYSTEM_WIDE)
		pfm_member_unlink(member);
	RB_CLEAR_NODE(&member->by_id);
	ctx->member = NULL;
	pfm_free_rcu(member);
}
