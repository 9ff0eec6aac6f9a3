// SPDX-License-Identifier: GPL-2.0-only
/*
 * Nothing here takes the context's mutex, because its owner can hold that for
 * as long as they like, by a page fault that they are slow to answer.
 */
#include "context/claim.h"
#include "context/control.h"
#include "context/creator.h"
#include "context/holders.h"
#include "context/member.h"

#define PUBLIC_FLAGS (PFM_FL_SYSTEM_WIDE | PFM_FL_SHARE | PFM_FL_PRIORITY)

static u32 target_of(struct pfm_context *ctx)
{
	struct pfm_member *member;

	if (ctx->flags & PFM_FL_SYSTEM_WIDE)
		return ctx->target_cpu;
	member = ctx->member ?: pfm_member_from(ctx, 0);
	return member && member->task ? task_pid_vnr(member->task) : 0;
}

static void describe_pmc(const struct pfm_set *set, unsigned int n,
			 struct pfarg_holder *holder)
{
	bool same = true;

	pfm_for_each_kind(kind)
		same &= test_bit(n, set->programs[kind].written) &&
			set->programs[kind].pmcs[n] == set->programs[0].pmcs[n];

	pfm_for_each_kind(kind) {
		if (!test_bit(n, set->programs[kind].written) ||
		    WARN_ON_ONCE(holder->nr_pmcs == PFM_HOLDER_PMCS))
			continue;
		holder->pmcs[holder->nr_pmcs++] = (struct pfarg_pmr){
			.reg_num = n,
			.reg_set = set->id,
			.reg_flags = same ? 0 : PFM_REGFL_KIND(kind),
			.reg_value = set->programs[kind].pmcs[n],
		};
		if (same)
			break;
	}
}

/* The set's PMCs may be written meanwhile, and then show some of each state. */
static void describe_set(const struct pfm_set *set, struct pfarg_holder *holder)
{
	unsigned long running = pfm_set_running(set);

	holder->set_id = set->id;
	pfm_counters_to_pmds(running, holder->counters);
	pfm_counters_to_pmds(running & set->sampled, holder->sampled);
	for (unsigned int n = 0; n < pfm_pmu.nr_pmcs; n++)
		describe_pmc(set, n, holder);
}

/* A context keeps its sets while it is loaded, which the lock ensures. */
static void describe_visible(struct pfm_context *ctx,
			     struct pfarg_holder *holder)
{
	lockdep_assert_held(&ctx->lock);
	holder->flags = ctx->flags;
	holder->state = pfm_state_of(ctx) |
			(pfm_creator_has_ended(ctx) ? PFM_HOLDER_ENDED : 0);
	holder->uid = pfm_creator_uid(ctx);
	holder->pid = pid_vnr(ctx->creator);
	strscpy_pad(holder->comm, ctx->creator_name, sizeof(holder->comm));
	if (!ctx->loaded)
		return;

	holder->target = target_of(ctx);
	holder->live = ctx->live;
	holder->nr_sets = ctx->nr_sets;
	if (holder->set_index < ctx->nr_sets)
		describe_set(ctx->sets[array_index_nospec(holder->set_index,
							  ctx->nr_sets)],
			     holder);
}

struct query {
	struct pfarg_holder *holder;
	const struct pfm_caller *caller;
};

static void describe(struct pfm_context *ctx, void *arg)
{
	const struct query *query = arg;
	struct pfarg_holder *holder = query->holder;

	holder->id = ctx->id;
	spin_lock(&ctx->lock);
	if (pfm_may_see(ctx, query->caller)) {
		describe_visible(ctx, holder);
	} else {
		holder->flags = ctx->flags & PUBLIC_FLAGS;
		holder->state = PFM_HOLDER_HIDDEN |
				(ctx->loaded ? PFM_STATE_LOADED : 0);
	}
	spin_unlock(&ctx->lock);
}

/*
 * Fill in @holder, in which all but the id and the set's index are zero. The
 * caller need not have a context.
 */
int pfm_describe_holder(struct pfarg_holder *holder,
			const struct pfm_caller *caller)
{
	struct query query = { holder, caller };

	if (pfm_visit_claimant(holder->id, describe, &query))
		return 0;
	return pfm_refuse(caller->why, -ENOENT, "there is no further context");
}
