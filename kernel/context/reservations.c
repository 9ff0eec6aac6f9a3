// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a context needs of the registers that several CPUs share. Conflicts
 * between contexts that do not share are refused at the load or at the write,
 * so the code that starts a set need not look.
 */
#include <linux/cpu.h>
#include <linux/smp.h>

#include "context/creator.h"
#include "context/loans.h"
#include "context/reservations.h"
#include "context/resources.h"
#include "cpu/poll.h"

/**
 * struct needs - what a context's programs ask for, taken together
 * @used: the resources that they use
 * @values: the value that they need in each of those
 * @polled: true if they use a unit that must be polled
 * @busy: those of @used that somebody was found to be using already
 */
struct needs {
	unsigned long used;
	u64 values[PFM_MAX_RESOURCES];
	bool polled;
	unsigned long busy;
};

static void add_needs(struct needs *needs, const struct pfm_program *program)
{
	if (program->units & pfm_pmu.polled_units)
		needs->polled = true;
	for (unsigned int i = 0; i < pfm_nr_resources; i++) {
		const struct pfm_unit *unit = pfm_resources[i].unit;
		u64 value = program->pmcs[pfm_resources[i].pmc];

		if (!(program->units & pfm_unit_bit(unit)) ||
		    (unit->needs &&
		     !unit->needs(program, pfm_resources[i].pmc)))
			continue;
		if (!pfm_is_per_socket(i) && !cpu_smt_possible())
			continue;
		if (pfm_is_per_socket(i) ||
		    (needs->used & BIT(i) && needs->values[i] != value))
			value = PFM_SOLE_USE;
		needs->used |= BIT(i);
		needs->values[i] = value;
	}
}

struct busy_query {
	const struct pfm_unit *unit;
	bool busy;
};

static void ask_unit(void *info)
{
	struct busy_query *query = info;

	query->busy = query->unit->is_busy();
}

/*
 * Return true if the context does not have socket resource @i yet, and somebody
 * is using it. Such a context is system-wide, so nothing changes its
 * reservations while the caller holds its mutex.
 */
static bool is_in_use(const struct pfm_context *ctx, unsigned int i)
{
	struct busy_query query = { pfm_resources[i].unit };

	if (query.unit->is_busy &&
	    (!ctx->reservations || !(ctx->reservations->used & BIT(i))))
		smp_call_function_single(ctx->target_cpu, ask_unit, &query,
					 true);
	return query.busy;
}

static void find_needs(struct needs *needs, const struct pfm_context *ctx,
		       const struct pfm_program *extra)
{
	unsigned int i;

	for (unsigned int n = 0; n < ctx->nr_sets; n++)
		pfm_for_each_kind(kind)
			add_needs(needs, &ctx->sets[n]->programs[kind]);
	if (extra)
		add_needs(needs, extra);
	pfm_for_each_bit(i, needs->used)
		if (pfm_is_per_socket(i) && is_in_use(ctx, i))
			needs->busy |= BIT(i);
}

static bool needs_anything(const struct needs *needs)
{
	return needs->used || needs->polled;
}

/* Return the context that keeps resource @i from @ctx, or NULL. */
static struct pfm_context *owner_in_the_way(const struct pfm_context *ctx,
					    unsigned int i, u64 value)
{
	if (pfm_shares(&ctx->common))
		return NULL;
	return pfm_find_rival(&pfm_resources[i].owners,
			      &ctx->reservations->of[i], value);
}

static int check_socket(const struct pfm_context *ctx, unsigned int i,
			const struct pfm_caller *caller)
{
	struct pfm_context *other = owner_in_the_way(ctx, i, PFM_SOLE_USE);
	int socket = ctx->reservations->of[i].socket;
	const char *name = pfm_resources[i].unit->name;
	struct pfm_reason *why = caller->why;

	if (pfm_is_group(ctx))
		return pfm_refuse(
			why, -EBUSY,
			"a socket's cores share the %s, so a group cannot use it: count system-wide, on one CPU of each socket",
			name);
	if (!other)
		return 0;

	if (!(ctx->flags & PFM_FL_SYSTEM_WIDE))
		pfm_explain(why, "a context on another thread has the %s",
			    name);
	else if (socket == PFM_ANYWHERE)
		pfm_explain(
			why,
			"another context has a socket's %s, which may be that of this offline CPU",
			name);
	else
		pfm_explain(why, "another context has the %s of socket %d",
			    name, socket);
	pfm_blame(other, caller);
	return -EBUSY;
}

static int check_core(const struct pfm_context *ctx, unsigned int i, u64 value,
		      const struct pfm_caller *caller)
{
	struct pfm_context *other = owner_in_the_way(ctx, i, value);
	const char *where =
		ctx->flags & PFM_FL_SYSTEM_WIDE ? "CPU of this core" : "thread";
	unsigned int pmc = pfm_resources[i].pmc;

	if (value == PFM_SOLE_USE && pfm_is_group(ctx))
		return pfm_refuse(
			caller->why, -EBUSY,
			"hyperthreads share PMC%u (%s), so all sets of a group need the same value in it",
			pmc, pfm_pmu.pmcs[pmc].name);
	if (!other)
		return 0;

	pfm_explain(
		caller->why,
		"hyperthreads share PMC%u (%s), and a context on another %s needs a different value in it",
		pmc, pfm_pmu.pmcs[pmc].name, where);
	pfm_blame(other, caller);
	return -EBUSY;
}

/* Refuse a socket's unit that is in use, but by none of our contexts. */
static int check_outsiders(const struct pfm_context *ctx, unsigned int i,
			   struct pfm_reason *why)
{
	const struct pfm_reservation *own = &ctx->reservations->of[i];
	const struct pfm_resource *resource = &pfm_resources[i];

	if (pfm_find_rival(&resource->owners, own, PFM_SOLE_USE) ||
	    pfm_find_rival(&resource->borrowers, own, PFM_SOLE_USE))
		return 0;
	return pfm_refuse(why, -EBUSY,
			  "perf or firmware is using this socket's %s counters",
			  resource->unit->name);
}

static int check_needs(const struct pfm_context *ctx, const struct needs *needs,
		       const struct pfm_caller *caller)
{
	unsigned int i;

	pfm_for_each_bit(i, needs->used) {
		int error =
			pfm_is_per_socket(i) ?
				check_socket(ctx, i, caller) :
				check_core(ctx, i, needs->values[i], caller);

		if (!error && needs->busy & BIT(i))
			error = check_outsiders(ctx, i, caller->why);
		if (error)
			return error;
	}
	if (needs->used && pfm_shares(&ctx->common))
		return pfm_loan_request(ctx->reservations, caller->why);
	return 0;
}

/* Make @all hold exactly what @needs asks for, or want it if it shares. */
static void hold(struct pfm_reservations *all, const struct needs *needs)
{
	lockdep_assert_held(&pfm_resources_lock);
	all->used = needs->used;
	for (unsigned int i = 0; i < pfm_nr_resources; i++) {
		all->of[i].value = needs->values[i];
		if (pfm_shares(&all->ctx->common))
			continue;
		list_del_init(&all->of[i].node);
		if (needs->used & BIT(i))
			list_add(&all->of[i].node, &pfm_resources[i].owners);
	}
	if (needs->polled && !all->polled)
		pfm_poll_get();
	if (!needs->polled && all->polled)
		pfm_poll_put();
	all->polled = needs->polled;
}

/*
 * This does not sleep. A context that has no reservations yet takes over
 * *@spare.
 */
static int reserve(struct pfm_context *ctx, const struct needs *needs,
		   struct pfm_reservations **spare,
		   const struct pfm_caller *caller)
{
	int error;

	if (!ctx->reservations && !needs_anything(needs))
		return 0;
	if (!ctx->reservations)
		swap(ctx->reservations, *spare);
	if (!ctx->reservations)
		return pfm_no_memory(caller->why, "the shared registers");

	spin_lock(&pfm_resources_lock);
	error = check_needs(ctx, needs, caller);
	if (!error)
		hold(ctx->reservations, needs);
	spin_unlock(&pfm_resources_lock);
	return error;
}

/*
 * Reserve what the sets of a context need, as it is about to be loaded. Even
 * after a refusal, the caller must call pfm_drop_reservations() if
 * ctx->reservations is set.
 */
int pfm_reserve_units(struct pfm_context *ctx, const struct pfm_caller *caller)
{
	struct pfm_reservations *spare = NULL;
	struct needs needs = {};
	int error;

	find_needs(&needs, ctx, NULL);
	if (needs_anything(&needs))
		spare = pfm_reservations_alloc(ctx);
	error = reserve(ctx, &needs, &spare, caller);
	if (!error && needs.used)
		pfm_loans_update();
	return error;
}

/**
 * pfm_update_reservations() - follow a change to the PMCs of a loaded context
 * @ctx: the context. If it is not loaded, this does nothing
 * @extra: a program that it needs besides those of its sets, or NULL
 * @caller: who is asking
 *
 * Return: 0, or an error, after which the context holds what it held before.
 */
int pfm_update_reservations(struct pfm_context *ctx,
			    const struct pfm_program *extra,
			    const struct pfm_caller *caller)
{
	struct pfm_reservations *spare = NULL;
	struct needs needs = {};
	int error;

	if (!pfm_is_loaded(ctx))
		return 0;
	find_needs(&needs, ctx, extra);
	if (needs_anything(&needs) && !READ_ONCE(ctx->reservations))
		spare = pfm_reservations_alloc(ctx);
	/*
	 * The lock keeps an exiting target from dropping the reservations
	 * meanwhile.
	 */
	spin_lock(&ctx->lock);
	error = ctx->loaded ? reserve(ctx, &needs, &spare, caller) : 0;
	spin_unlock(&ctx->lock);
	pfm_free(spare);
	if (!error && READ_ONCE(ctx->reservations))
		pfm_loans_update();
	return error;
}

/*
 * Give up everything, at the end of a load. This does not sleep. Whoever has
 * been waiting gets a loan at the next turn.
 */
void pfm_drop_reservations(struct pfm_context *ctx)
{
	static const struct needs nothing;

	spin_lock(&pfm_resources_lock);
	hold(ctx->reservations, &nothing);
	if (pfm_shares(&ctx->common))
		pfm_loan_end(ctx->reservations);
	spin_unlock(&pfm_resources_lock);
	pfm_free_rcu(ctx->reservations);
	ctx->reservations = NULL;
}
