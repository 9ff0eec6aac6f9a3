// SPDX-License-Identifier: GPL-2.0-only
/*
 * The calls that name one of a group's members, to describe it, turn it on or
 * off, reset it or remove it.
 */
#include "context/access.h"
#include "context/group.h"
#include "context/member.h"
#include "context/software.h"
#include "cpu/kinds.h"
#include "cpu/owner.h"

static int check_group(const struct pfm_context *ctx, struct pfm_reason *why)
{
	if (!pfm_is_group(ctx))
		return pfm_refuse(
			why, -EINVAL,
			"the context is not a group, so has no members");
	return 0;
}

/**
 * pfm_group_member() - find the member that a user has named
 * @ctx: the context
 * @id: the member's id, or PFM_MEMBER_SELF. The target of any context can use
 *	that, group or not
 * @why: gets the reason for a refusal
 *
 * Context: The caller holds RCU, and may use the member for as long as it does.
 * Return: the member, or an ERR_PTR().
 */
struct pfm_member *pfm_group_member(struct pfm_context *ctx, u32 id,
				    struct pfm_reason *why)
{
	struct pfm_member *member;

	/*
	 * Taking the lock makes us wait for a member that is still being added.
	 */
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
	if (arg->tid) {
		struct pid *pid = find_pid_ns(arg->tid, ctx->common.pid_ns);

		return pfm_member_in(ctx, pid_task(pid, PIDTYPE_PID));
	}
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

/*
 * Find the member that @arg asks for, and overwrite @arg with its description.
 */
int pfm_group_describe(struct pfm_context *ctx, struct pfarg_member *arg,
		       struct pfm_reason *why)
{
	struct pfm_member *member;

	if (check_group(ctx, why))
		return -EINVAL;

	rcu_read_lock();
	spin_lock(&ctx->lock);
	member = search(ctx, arg);
	if (member)
		describe(member, arg);
	spin_unlock(&ctx->lock);
	rcu_read_unlock();
	return member ? 0 : pfm_refuse(why, -ENOENT, "there is no such member");
}

static void turn_on(struct pfm_member *member, void *unused)
{
	pfm_software_update(member, NULL);
	__clear_bit(PFM_HALT_OFF, &member->halts);
}

static void turn_off(struct pfm_member *member, void *unused)
{
	pfm_software_update(member, NULL);
	__set_bit(PFM_HALT_OFF, &member->halts);
}

static void zero_software_events(struct pfm_member *member)
{
	u64 *counts = member->software->counts;

	pfm_software_update(member, NULL);
	for (unsigned int i = 0; i < PFM_NR_SW_EVENTS; i++) {
		pfm_subtract_from_total(&member->common->software_totals[i],
					counts[i]);
		counts[i] = 0;
	}
}

/* Zero all of a member's events, and take them off the totals. */
static void zero_events(struct pfm_member *member, void *unused)
{
	const struct pfm_context *ctx = pfm_context_of(member);

	if (member->software)
		zero_software_events(member);
	member->gaps++;
	for (unsigned int n = 0; n < ctx->nr_sets; n++) {
		struct pfm_set *set = ctx->sets[n];
		struct pfm_tally *tally = pfm_tally_of(member, set);
		unsigned int i;

		pfm_for_each_bit(i, pfm_set_running(set)) {
			pfm_subtract_from_total(&set->attrs[i].total,
						tally->counts[i].events);
			tally->counts[i].events = 0;
			if (pfm_is_hybrid())
				pfm_kind_zero_events(member, set, i);
		}
	}
}

static void zero_events_and_time(struct pfm_member *member, void *unused)
{
	const struct pfm_context *ctx = pfm_context_of(member);

	zero_events(member, NULL);
	for (unsigned int n = 0; n < ctx->nr_sets; n++) {
		pfm_zero_times(pfm_tally_of(member, ctx->sets[n]));
		if (pfm_is_hybrid())
			pfm_kind_zero_times(member, ctx->sets[n]);
	}
}

static void zero_totals(struct pfm_context *ctx)
{
	atomic64_t *software = ctx->common.software_totals;

	for (unsigned int i = 0; software && i < PFM_NR_SW_EVENTS; i++)
		atomic64_set(&software[i], 0);
	for (unsigned int n = 0; n < ctx->nr_sets; n++) {
		for (unsigned int i = 0; i < pfm_pmu.nr_thread_counters; i++) {
			atomic64_set(&ctx->sets[n]->attrs[i].total, 0);
			if (pfm_is_hybrid())
				pfm_kind_zero_events(NULL, ctx->sets[n], i);
		}
	}
}

/*
 * The other members keep their events, so the totals are no longer the sum of
 * the members.
 */
static void reset_totals(struct pfm_context *ctx, struct pfm_member *member)
{
	pfm_group_inspect(&ctx->common, pfm_software_update);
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

/*
 * No member counts during the reset, so that afterwards the totals are the sum
 * of the members.
 */
static void reset_all(struct pfm_context *ctx)
{
	set_bit(PFM_HALT_RESETTING, &ctx->common.halts);
	pfm_group_refresh(&ctx->common);

	pfm_members_each(ctx, reset_member);
	zero_totals(ctx);
	for (unsigned int n = 0; n < ctx->nr_sets; n++) {
		pfm_zero_total_times(ctx->sets[n]);
		if (pfm_is_hybrid())
			pfm_kind_zero_times(NULL, ctx->sets[n]);
	}
	ctx->inconsistent = false;

	clear_bit(PFM_HALT_RESETTING, &ctx->common.halts);
	pfm_group_refresh(&ctx->common);
}

/* Remove a member and its events, as if it had never joined. */
static void leave_group(struct pfm_context *ctx, struct pfm_member *member)
{
	pfm_member_evict(member);
	pfm_member_change(member, zero_events, NULL);
	spin_lock(&ctx->lock);
	ctx->joined--;
	pfm_member_leave(member);
	pfm_member_free(member);
	spin_unlock(&ctx->lock);
}

/* Free a member whose thread has exited. The totals keep its events. */
static int forget(struct pfm_context *ctx, struct pfm_member *member,
		  struct pfm_reason *why)
{
	bool live;

	spin_lock(&ctx->lock);
	live = member->task;
	if (!live)
		pfm_member_free(member);
	spin_unlock(&ctx->lock);
	return live ? pfm_refuse(why, -EBUSY, "the member has not exited") : 0;
}

static int control(struct pfm_context *ctx, struct pfm_member *member, u32 op,
		   const struct pfm_caller *caller)
{
	switch (op) {
	case PFM_OP_START:
		if (pfm_may_change(ctx, caller))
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
		leave_group(ctx, member);
		return 0;
	case PFM_OP_FORGET:
		return forget(ctx, member, caller->why);
	case PFM_OP_RESET_TOTALS:
		reset_totals(ctx, member);
		return 0;
	}
	return pfm_refuse(caller->why, -EINVAL, "there is no operation %u", op);
}

/* Carry out one of the PFM_OP_*. */
int pfm_group_control(struct pfm_context *ctx, const struct pfarg_control *arg,
		      const struct pfm_caller *caller)
{
	struct pfm_member *member;
	int error;

	if (check_group(ctx, caller->why))
		return -EINVAL;
	if (arg->op == PFM_OP_RESET_ALL) {
		if (arg->member)
			return pfm_refuse(caller->why, -EINVAL,
					  "PFM_OP_RESET_ALL takes no member");
		reset_all(ctx);
		return 0;
	}

	rcu_read_lock();
	member = pfm_group_member(ctx, arg->member, caller->why);
	error = IS_ERR(member) ? PTR_ERR(member) :
				 control(ctx, member, arg->op, caller);
	rcu_read_unlock();
	return error;
}
