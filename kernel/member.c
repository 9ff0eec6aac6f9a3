// SPDX-License-Identifier: GPL-2.0-only
/*
 * A member's life. It is added, under the context's lock; evicted from its CPU
 * for good, which may take a cross-call and so comes with no lock held; made to
 * leave its task, under the lock again; and freed, after a grace period. An
 * exit can race with an unload through the last three steps, so each of them
 * may be repeated.
 */
#include <linux/pid_namespace.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "member.h"

struct hlist_head pfm_members[1 << PFM_MEMBER_BITS];
static DEFINE_SPINLOCK(members_lock);

static size_t member_size(const struct pfm_context *ctx)
{
	return sizeof(struct pfm_member) + ctx->nr_sets * ctx->tally_size;
}

/* At load: a group's members need room only for the counters in use. */
void pfm_members_prepare(struct pfm_context *ctx)
{
	unsigned long counters = 0;
	size_t records = 0;
	struct pfm_tally *tally;

	pfm_sets_link(ctx);
	if (ctx->has_units)
		pfm_records_clear(ctx);
	if (!pfm_is_group(ctx))
		return;
	for (unsigned int i = 0; i < ctx->nr_sets; i++) {
		const struct pfm_set *set = ctx->sets[i];

		counters |= set->program.counters | set->program.unit_counters |
			    pfm_pmds_to_counters(set->used_pmds);
		if (set->tally->records)
			records = PFM_RECORDS_SIZE;
	}
	ctx->counts_size = ALIGN(struct_size(tally, counts, fls_long(counters)),
				 sizeof(u64));
	ctx->tally_size = ctx->counts_size + records;
}

/* Gives @member an id, and tallies of its own. */
static int join_group(struct pfm_member *member)
{
	struct pfm_context *ctx = member->ctx;

	if (xa_alloc_cyclic(&ctx->members, &member->id, member,
			    XA_LIMIT(1, PFM_MEMBER_SELF - 1), &ctx->next_id,
			    GFP_ATOMIC | __GFP_NOWARN) < 0)
		return -ENOMEM;

	for (unsigned int i = 0; i < ctx->nr_sets; i++) {
		struct pfm_set *set = ctx->sets[i];

		memcpy(pfm_tally_of(member, set), set->tally, ctx->counts_size);
		if (set->tally->records)
			pfm_records_inherit(member, set);
	}
	return 0;
}

void pfm_member_identify(struct pfm_member *member)
{
	struct pid_namespace *ns = member->ctx->pid_ns;

	WRITE_ONCE(member->tid, task_pid_nr_ns(member->task, ns));
	WRITE_ONCE(member->pid, task_tgid_nr_ns(member->task, ns));
}

static void unhash(struct pfm_member *member)
{
	spin_lock(&members_lock);
	hlist_del_rcu(&member->node);
	spin_unlock(&members_lock);
	put_task_struct(member->task);
	WRITE_ONCE(member->task, NULL);
}

static int hash(struct pfm_member *member, struct task_struct *task)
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
	 * Either the task's exit hook finds the member, or we see it exiting.
	 * do_exit() has full barriers between the flag and the tracepoint.
	 */
	smp_mb();
	if (READ_ONCE(task->flags) & PF_EXITING) {
		unhash(member);
		return -ESRCH;
	}
	pfm_member_identify(member);
	return 0;
}

/*
 * Adds a member for @task, or for a CPU if that is NULL, to start in @set. It
 * is bound at the task's next switch, or by pfm_bind_current(). The fork hook
 * comes here, so nothing may sleep.
 */
struct pfm_member *pfm_member_add(struct pfm_context *ctx,
				  struct task_struct *task, struct pfm_set *set,
				  unsigned long halts)
{
	struct pfm_member *member;
	unsigned long flags;
	int error = 0;

	lockdep_assert_held(&ctx->lock);
	member = pfm_alloc(ctx->quota, member_size(ctx), GFP_ATOMIC);
	if (!member)
		return ERR_PTR(-ENOMEM);
	raw_spin_lock_init(&member->lock);
	member->ctx = ctx;
	member->cpu = -1;
	member->halts = halts | BIT(PFM_HALT_NEW);

	if (pfm_is_group(ctx))
		error = join_group(member);
	else
		ctx->member = member;
	if (!error && task)
		error = hash(member, task);
	if (error) {
		/* Only those who do join use up an id. */
		if (member->id)
			ctx->next_id = member->id;
		pfm_member_free(member);
		return ERR_PTR(error);
	}

	raw_spin_lock_irqsave(&member->lock, flags);
	pfm_set_enter(member, set);
	__clear_bit(PFM_HALT_NEW, &member->halts);
	raw_spin_unlock_irqrestore(&member->lock, flags);
	ctx->live++;
	ctx->joined++;
	return member;
}

static void mark_gone(struct pfm_member *member, void *unused)
{
	__set_bit(PFM_HALT_GONE, &member->halts);
}

/* On return its tallies are final, and no CPU refers to it. */
void pfm_member_evict(struct pfm_member *member)
{
	pfm_member_change(member, mark_gone, NULL);
}

/* Parts an evicted member from its task. The last to leave ends the load. */
void pfm_member_leave(struct pfm_member *member)
{
	struct pfm_context *ctx = member->ctx;

	lockdep_assert_held(&ctx->lock);
	if (!member->task)
		return;

	if (member->id)
		get_task_comm(member->comm, member->task);
	unhash(member);
	pfm_view_disarm(member);
	pfm_blocker_free(member->blocker);
	member->blocker = NULL;
	if (!--ctx->live && ctx->loaded)
		pfm_end(ctx);
}

void pfm_member_free(struct pfm_member *member)
{
	struct pfm_context *ctx = member->ctx;

	lockdep_assert_held(&ctx->lock);
	if (member->id &&
	    xa_cmpxchg(&ctx->members, member->id, member, NULL, 0) != member)
		return;
	ctx->member = NULL;
	pfm_refund(ctx->quota, member_size(ctx));
	kfree_rcu(member, rcu);
}

static void remove_member(struct pfm_member *member)
{
	struct pfm_context *ctx = member->ctx;

	pfm_member_evict(member);
	spin_lock(&ctx->lock);
	pfm_member_leave(member);
	pfm_member_free(member);
	spin_unlock(&ctx->lock);
}

/* Frees every member, live or not, of a context that takes no new ones. */
void pfm_members_remove(struct pfm_context *ctx)
{
	struct pfm_member *member;
	unsigned long id;

	if (ctx->member)
		remove_member(ctx->member);
	if (!pfm_is_group(ctx))
		return;

	rcu_read_lock();
	xa_for_each(&ctx->members, id, member) {
		remove_member(member);
		cond_resched_rcu();
	}
	rcu_read_unlock();
}
