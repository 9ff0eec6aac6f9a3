// SPDX-License-Identifier: GPL-2.0-only
/* The calls that describe and control a group's members. */
#include "member.h"
#include "perfmon.h"

static int check_group(const struct pfm_context *ctx, struct pfm_reason *why)
{
	if (!pfm_is_group(ctx))
		return pfm_refuse(why, -EINVAL,
			"the context is not a group, so has no members");
	return 0;
}

/* Under RCU. In any context, a target can call itself PFM_MEMBER_SELF. */
struct pfm_member *pfm_group_member(struct pfm_context *ctx, u32 id, struct pfm_reason *why)
{
	struct pfm_member *member;

	/* The lock waits for a member that is still being added. */
	spin_lock(&ctx->lock);
	member = id == PFM_MEMBER_SELF ? pfm_member_in(ctx, current) :
					 pfm_member_by_id(ctx, id);
	spin_unlock(&ctx->lock);
	if (member)
		return member;

	if (check_group(ctx, why))
		return ERR_PTR(-EINVAL);
	if (id == PFM_MEMBER_SELF)
		pfm_explain(why, "the caller is not a member");
	else
		pfm_explain(why, "there is no member %u", id);
	return ERR_PTR(-ENOENT);
}

static struct pfm_member *search(struct pfm_context *ctx,
				 const struct pfarg_member *arg)
{
	if (arg->tid)
		return pfm_member_in(
			ctx, pid_task(find_pid_ns(arg->tid, ctx->common.pid_ns),
				      PIDTYPE_PID));
	if (arg->id == PFM_MEMBER_SELF)
		return pfm_member_in(ctx, current);
	return pfm_member_from(ctx, arg->id);
}

static void describe(struct pfm_member *member, struct pfarg_member *arg)
{
	lockdep_assert_held(&pfm_context_of(member)->lock);
	*arg = (struct pfarg_member){ member->id, member->tid, member->pid };
	if (!test_bit(PFM_HALT_OFF, &member->halts))
		arg->state |= PFM_MEMBER_ON;
	if (member->task) {
		get_task_comm(arg->comm, member->task);
	} else {
		memcpy(arg->comm, member->comm, sizeof(arg->comm));
		arg->state |= PFM_MEMBER_EXITED;
	}
}

int pfm_get_member(struct pfm_file *f, struct pfarg_member __user *user)
{
	struct pfm_context *ctx = f->ctx;
	struct pfm_member *member;
	struct pfarg_member arg;

	if (pfm_copy_in(f, &arg, user, sizeof(arg)))
		return -EFAULT;
	if (check_group(f->ctx, &f->reason))
		return -EINVAL;

	rcu_read_lock();
	spin_lock(&ctx->lock);
	member = search(ctx, &arg);
	if (member)
		describe(member, &arg);
	spin_unlock(&ctx->lock);
	rcu_read_unlock();
	if (!member)
		return pfm_refuse(&f->reason, -ENOENT,
				  "there is no such member");
	return pfm_copy_out(f, user, &arg, sizeof(arg));
}

static void turn_on(struct pfm_member *member, void *unused)
{
	__clear_bit(PFM_HALT_OFF, &member->halts);
}

static void turn_off(struct pfm_member *member, void *unused)
{
	__set_bit(PFM_HALT_OFF, &member->halts);
}

/* After PFM_OP_RESET_TOTALS, a member can have more than the total has. */
static void take_off(atomic64_t *total, u64 events)
{
	s64 old = atomic64_read(total);

	while (!atomic64_try_cmpxchg(total, &old,
				     old - min_t(u64, old, events)))
		;
}

static void zero_events(struct pfm_member *member, void *unused)
{
	const struct pfm_context *ctx = pfm_context_of(member);

	member->gaps++;
	for (unsigned int n = 0; n < ctx->nr_sets; n++) {
		struct pfm_set *set = ctx->sets[n];
		struct pfm_tally *tally = pfm_tally_of(member, set);
		unsigned int i;

		pfm_for_each_bit(i, set->program.counters |
					    set->program.unit_counters) {
			take_off(&set->attrs[i].total, tally->counts[i].events);
			tally->counts[i].events = 0;
		}
	}
}

static void zero_events_and_time(struct pfm_member *member, void *unused)
{
	zero_events(member, NULL);
	for (unsigned int n = 0; n < pfm_context_of(member)->nr_sets; n++)
		pfm_tally_of(member, pfm_context_of(member)->sets[n])->duration =
			0;
}

static void zero_totals(struct pfm_context *ctx)
{
	for (unsigned int n = 0; n < ctx->nr_sets; n++)
		for (unsigned int i = 0; i < pfm_pmu.nr_thread_counters; i++)
			atomic64_set(&ctx->sets[n]->attrs[i].total, 0);
}

static void reset_totals(struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);

	pfm_group_collect(&ctx->common);
	pfm_member_change(member, zero_events, NULL);
	zero_totals(ctx);
	spin_lock(&ctx->lock);
	ctx->inconsistent = ctx->joined > 1;
	spin_unlock(&ctx->lock);
}

static void reset_member(struct pfm_member *member)
{
	pfm_member_change(member, zero_events_and_time, NULL);
}

/* Nobody counts meanwhile, so that the totals stay the sum of the members. */
static void reset_all(struct pfm_context *ctx)
{
	set_bit(PFM_HALT_RESETTING, &ctx->common.halts);
	pfm_context_refresh(ctx);

	pfm_members_each(ctx, reset_member);
	zero_totals(ctx);
	for (unsigned int n = 0; n < ctx->nr_sets; n++)
		atomic64_set(&ctx->sets[n]->total_duration, 0);
	ctx->inconsistent = false;

	clear_bit(PFM_HALT_RESETTING, &ctx->common.halts);
	pfm_context_refresh(ctx);
}

static void expel(struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);

	pfm_member_evict(member);
	pfm_member_change(member, zero_events, NULL);
	spin_lock(&ctx->lock);
	ctx->joined--;
	pfm_member_leave(member);
	pfm_member_free(member);
	spin_unlock(&ctx->lock);
}

static int forget(struct pfm_file *f, struct pfm_member *member)
{
	bool live;

	spin_lock(&f->ctx->lock);
	live = member->task;
	if (!live)
		pfm_member_free(member);
	spin_unlock(&f->ctx->lock);
	return live ? pfm_refuse(&f->reason, -EBUSY,
				 "the member has not exited") :
		      0;
}

static int control(struct pfm_file *f, struct pfm_member *member, u32 op)
{
	switch (op) {
	case PFM_OP_START:
		if (pfm_may_change(f->ctx, &f->caller))
			return -EPERM;
		pfm_member_change(member, turn_on, NULL);
		return 0;
	case PFM_OP_STOP:
		pfm_member_change(member, turn_off, NULL);
		return 0;
	case PFM_OP_RESET:
		pfm_member_change(member, zero_events, NULL);
		return 0;
	case PFM_OP_LEAVE:
		expel(member);
		return 0;
	case PFM_OP_FORGET:
		return forget(f, member);
	case PFM_OP_RESET_TOTALS:
		reset_totals(member);
		return 0;
	}
	return pfm_refuse(&f->reason, -EINVAL, "there is no operation %u", op);
}

int pfm_control(struct pfm_file *f, const struct pfarg_control __user *user)
{
	struct pfm_member *member;
	struct pfarg_control arg;
	int error;

	if (pfm_copy_in(f, &arg, user, sizeof(arg)))
		return -EFAULT;
	if (check_group(f->ctx, &f->reason))
		return -EINVAL;
	if (arg.op == PFM_OP_RESET_ALL) {
		if (arg.member)
			return pfm_refuse(&f->reason, -EINVAL,
					  "PFM_OP_RESET_ALL takes no member");
		reset_all(f->ctx);
		return 0;
	}

	rcu_read_lock();
	member = pfm_group_member(f->ctx, arg.member, &f->reason);
	error = IS_ERR(member) ? PTR_ERR(member) : control(f, member, arg.op);
	rcu_read_unlock();
	return error;
}
