// SPDX-License-Identifier: GPL-2.0-only
/*
 * A member's life. It is added, under the context's lock; evicted from its CPU
 * for good, which may take a cross-call and so comes with no lock held; made to
 * leave its task, under the lock again; and freed, after a grace period. An
 * exit can race with an unload through the last three steps, so each of them
 * may be repeated.
 */
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/sched/task.h>

#include "context/fast.h"
#include "member.h"

/* At load: a group's members need room only for the counters in use. */
void pfm_members_prepare(struct pfm_context *ctx)
{
	unsigned long counters = 0;
	size_t records = 0;
	struct pfm_tally *tally;

	pfm_sets_link(ctx);
	for (unsigned int i = 0; ctx->uses_units && i < ctx->nr_sets; i++)
		if (ctx->sets[i]->tally->records)
			memset(ctx->sets[i]->tally->records, 0, pfm_records_size());
	if (!pfm_is_group(ctx))
		return;
	for (unsigned int i = 0; i < ctx->nr_sets; i++) {
		const struct pfm_set *set = ctx->sets[i];

		counters |= set->program.counters | set->program.unit_counters |
			    set->used;
		if (set->tally->records)
			records = pfm_records_size();
	}
	ctx->counts_size = ALIGN(struct_size(tally, counts, fls_long(counters)),
				 sizeof(u64));
	ctx->common.tally_size = ctx->counts_size + records;
	WRITE_ONCE(ctx->tallies_size, ctx->nr_sets * ctx->common.tally_size);
}

static struct pfm_member *member_at(const struct rb_node *node)
{
	return rb_entry(node, struct pfm_member, by_id);
}

static bool has_lower_id(struct rb_node *a, const struct rb_node *b)
{
	return member_at(a)->id < member_at(b)->id;
}

/* The group's first member whose id is at least @id, or NULL. */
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

struct pfm_member *pfm_member_by_id(struct pfm_context *ctx, u32 id)
{
	struct pfm_member *member = pfm_member_from(ctx, id);

	return member && member->id == id ? member : NULL;
}

/* Calls @fn, under RCU, for each of a group's members. Yields between calls. */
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

/* Gives @member the next id that is free, and tallies of its own. */
static void join_group(struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);

	do
		ctx->last_id = ctx->last_id % (PFM_MEMBER_SELF - 1) + 1;
	while (pfm_member_by_id(ctx, ctx->last_id));
	member->id = ctx->last_id;
	rb_add(&member->by_id, &ctx->members, has_lower_id);

	for (unsigned int i = 0; i < ctx->nr_sets; i++) {
		struct pfm_set *set = ctx->sets[i];

		memcpy(pfm_tally_of(member, set), set->tally, ctx->counts_size);
		if (set->tally->records)
			pfm_tally_of(member, set)->records = (void *)pfm_tally_of(member, set) + ctx->counts_size;
	}
}

void pfm_member_identify(struct pfm_member *member)
{
	struct pid_namespace *ns = pfm_context_of(member)->common.pid_ns;

	WRITE_ONCE(member->tid, task_pid_nr_ns(member->task, ns));
	WRITE_ONCE(member->pid, task_tgid_nr_ns(member->task, ns));
}

/*
 * Memory for pfm_member_add(), or NULL. It has the right size until the context
 * is next unloaded.
 */
struct pfm_member *pfm_member_alloc(struct pfm_context *ctx, gfp_t gfp)
{
	struct mem_cgroup *callers = set_active_memcg(ctx->memcg);
	struct pfm_member *member;

	member = pfm_alloc_extra(ctx->quota,
				 sizeof(*member) + READ_ONCE(ctx->tallies_size),
				 0, gfp);
	set_active_memcg(callers);
	return member;
}

/*
 * Under RCU. Makes @member that of @task, or of a CPU if that is NULL, to start
 * in @set. It is bound at the task's next switch, or by pfm_bind_current().
 * @member is consumed in any case, and may be a failed allocation's NULL.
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
	error = task ? pfm_member_hash(member, task) : 0;
	if (error) {
		pfm_free_rcu(member);
		return error;
	}
	if (task)
		pfm_member_identify(member);
	if (pfm_is_group(ctx))
		join_group(member);
	else
		ctx->member = member;

	raw_spin_lock_irqsave(&member->lock, flags);
	pfm_set_enter(member, set);
	__clear_bit(PFM_HALT_NEW, &member->halts);
	raw_spin_unlock_irqrestore(&member->lock, flags);
	ctx->live++;
	ctx->joined++;
	return 0;
}

static void mark_gone(struct pfm_member *member, void *unused)
{
	__set_bit(PFM_HALT_EVICTED, &member->halts);
}

/* On return its tallies are final, and no CPU refers to it. */
void pfm_member_evict(struct pfm_member *member)
{
	pfm_member_change(member, mark_gone, NULL);
}

/* Parts an evicted member from its task. The last to leave ends the load. */
void pfm_member_leave(struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);

	lockdep_assert_held(&ctx->lock);
	if (!member->task)
		return;

	if (member->id)
		get_task_comm(member->comm, member->task);
	pfm_member_unhash(member);
	pfm_fast_disarm(member);
	pfm_blocker_free(member->blocker);
	member->blocker = NULL;
	pfm_count_leaver(ctx);
}

void pfm_member_free(struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);

	lockdep_assert_held(&ctx->lock);
	if (RB_EMPTY_NODE(&member->by_id))
		return;
	if (member->id)
		rb_erase(&member->by_id, &ctx->members);
	RB_CLEAR_NODE(&member->by_id);
	ctx->member = NULL;
	pfm_free_rcu(member);
}

static void remove_member(struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);

	pfm_member_evict(member);
	spin_lock(&ctx->lock);
	pfm_member_leave(member);
	pfm_member_free(member);
	spin_unlock(&ctx->lock);
}

/* Frees every member, live or not, of a context that takes no new ones. */
void pfm_members_remove(struct pfm_context *ctx)
{
	if (pfm_is_group(ctx))
		pfm_members_each(ctx, remove_member);
	else if (ctx->member)
		remove_member(ctx->member);
}
