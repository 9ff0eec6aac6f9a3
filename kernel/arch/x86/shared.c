// SPDX-License-Identifier: GPL-2.0-only
/*
 * Who may use the registers that several CPUs share. A core's threads share the
 * offcore registers and LBR_SELECT, and must agree on their values; a socket's
 * uncore has one owner. Conflicts are refused at the load or the write, so the
 * code that starts a set need not look.
 *
 * A thread can run anywhere. So with hyperthreading, all threads must agree.
 */
#include <linux/cpu.h>
#include <linux/topology.h>

#include "units.h"
#include "user.h"

/* Needs that agree with no other: the uncore, or different values by set. */
#define EXCLUSIVE U64_MAX

/* The socket and core of a thread, or of a CPU that was offline at the load. */
#define ANYWHERE (-1)

enum {
	OFFCORE_0,
	OFFCORE_1,
	LBR_SELECT,
	UNCORE,
	NR_SHARED
};

static const unsigned long unit_of[NR_SHARED] = {
	[OFFCORE_0] = BIT(PMC_OFFCORE_0),
	[OFFCORE_1] = BIT(PMC_OFFCORE_1),
	[LBR_SELECT] = UNIT_LBR,
	[UNCORE] = UNIT_UNCORE,
};

struct share {
	struct list_head node; /* among the users, while it is one */
	int socket, core;      /* or ANYWHERE */
	u64 value;
};

struct pfm_shares {
	struct share of[NR_SHARED];
};

struct needs {
	unsigned long used;
	u64 values[NR_SHARED];
	bool foreign; /* the uncore is enabled, and not by this context */
};

/* Nests inside a context's lock. */
static DEFINE_SPINLOCK(shares_lock);
static struct list_head users[NR_SHARED] = {
	LIST_HEAD_INIT(users[OFFCORE_0]),
	LIST_HEAD_INIT(users[OFFCORE_1]),
	LIST_HEAD_INIT(users[LBR_SELECT]),
	LIST_HEAD_INIT(users[UNCORE]),
};

static void add_needs(struct needs *needs, const struct pfm_program *program)
{
	for (unsigned int i = 0; i < NR_SHARED; i++) {
		u64 value = program->pmcs[__ffs(unit_of[i])];

		if (!(program->units & unit_of[i]))
			continue;
		if (i == UNCORE ||
		    (needs->used & BIT(i) && needs->values[i] != value))
			value = EXCLUSIVE;
		needs->used |= BIT(i);
		needs->values[i] = value;
	}
}

static bool may_meet(int a, int b)
{
	return a == b || a == ANYWHERE || b == ANYWHERE;
}

/* Would it disturb another user of register @i, if @own put @value there? */
static bool has_rival(unsigned int i, const struct share *own, u64 value)
{
	const struct share *other;

	list_for_each_entry(other, &users[i], node) {
		if (other == own || !may_meet(other->socket, own->socket) ||
		    !may_meet(other->core, own->core))
			continue;
		if (value == EXCLUSIVE || value != other->value)
			return true;
		/* This user has been compared with all the others already. */
		if (other->socket == own->socket && other->core == own->core)
			break;
	}
	return false;
}

static int check(struct pfm_file *f, unsigned int i, u64 value)
{
	const struct share *own = &f->ctx->shares->of[i];
	const char *where = f->ctx->flags & PFM_FL_SYSTEM_WIDE ?
				    "CPU of this core" :
				    "thread";
	bool rival = has_rival(i, own, value);
	unsigned int pmc = __ffs(unit_of[i]);

	if (i == UNCORE && rival && own->socket == ANYWHERE)
		return pfm_refuse(
			&f->reason, -EBUSY,
			"another context has an uncore, which may be that of this offline CPU");
	if (i == UNCORE && rival)
		return pfm_refuse(&f->reason, -EBUSY,
				  "another context has the uncore of socket %d",
				  own->socket);
	if (i == UNCORE || !cpu_smt_possible())
		return 0;

	if (value == EXCLUSIVE && pfm_is_group(f->ctx))
		return pfm_refuse(
			&f->reason, -EBUSY,
			"hyperthreads share PMC%u (%s), so all sets of a group need the same value in it",
			pmc, pfm_pmu.pmcs[pmc].name);
	if (rival)
		return pfm_refuse(
			&f->reason, -EBUSY,
			"hyperthreads share PMC%u (%s), and a context on another %s needs a different value in it",
			pmc, pfm_pmu.pmcs[pmc].name, where);
	return 0;
}

static struct pfm_shares *new_shares(const struct pfm_context *ctx)
{
	struct pfm_shares *shares = pfm_alloc(ctx->quota, sizeof(*shares));

	for (unsigned int i = 0; shares && i < NR_SHARED; i++) {
		struct share *share = &shares->of[i];

		INIT_LIST_HEAD(&share->node);
		share->socket = ANYWHERE;
		share->core = ANYWHERE;
		if (!(ctx->flags & PFM_FL_SYSTEM_WIDE) ||
		    !cpu_online(ctx->target_cpu))
			continue;
		share->socket = topology_physical_package_id(ctx->target_cpu);
		if (i != UNCORE)
			share->core = topology_core_id(ctx->target_cpu);
	}
	return shares;
}

static bool has_uncore(const struct pfm_context *ctx)
{
	return ctx->shares && !list_empty(&ctx->shares->of[UNCORE].node);
}

static void settle(struct pfm_context *ctx, const struct needs *needs)
{
	lockdep_assert_held(&shares_lock);
	for (unsigned int i = 0; i < NR_SHARED; i++) {
		struct share *share = &ctx->shares->of[i];

		share->value = needs->values[i];
		list_del_init(&share->node);
		if (needs->used & BIT(i))
			list_add(&share->node, &users[i]);
	}
	if (ctx->flags & PFM_FL_SYSTEM_WIDE)
		pfm_uncore_watch(ctx->target_cpu, has_uncore(ctx));
}

/* If the context has no shares yet, it takes over *@spare. */
static int claim(struct pfm_file *f, const struct needs *needs,
		 struct pfm_shares **spare)
{
	struct pfm_context *ctx = f->ctx;
	unsigned int i;
	int error = 0;

	if (!ctx->shares && !needs->used)
		return 0;
	if (!ctx->shares)
		swap(ctx->shares, *spare);
	if (!ctx->shares)
		return pfm_no_memory(&f->reason, "the shared registers");

	spin_lock(&shares_lock);
	pfm_for_each_reg(i, needs->used)
		error = error ?: check(f, i, needs->values[i]);
	if (!error && needs->foreign)
		error = pfm_refuse(
			&f->reason, -EBUSY,
			"perf or firmware is using this socket's uncore counters");
	if (!error)
		settle(ctx, needs);
	spin_unlock(&shares_lock);
	return error;
}

static struct needs needs_of(const struct pfm_context *ctx,
			     const struct pfm_program *extra)
{
	struct needs needs = {};

	for (unsigned int n = 0; n < ctx->nr_sets; n++)
		add_needs(&needs, &ctx->sets[n]->program);
	if (extra)
		add_needs(&needs, extra);
	/* A system-wide context's shares change only under its mutex. */
	needs.foreign = needs.used & BIT(UNCORE) && !has_uncore(ctx) &&
			pfm_uncore_is_busy(ctx->target_cpu);
	return needs;
}

/* The context is about to be loaded, so nobody else can touch its shares. */
int pfm_shares_claim(struct pfm_file *f)
{
	struct needs needs = needs_of(f->ctx, NULL);
	struct pfm_shares *shares = needs.used ? new_shares(f->ctx) : NULL;

	return claim(f, &needs, &shares);
}

/* The target may exit at any moment, and so drop the shares. */
int pfm_shares_change(struct pfm_file *f, const struct pfm_program *extra)
{
	struct pfm_context *ctx = f->ctx;
	struct needs needs = needs_of(ctx, extra);
	struct pfm_shares *spare = NULL;
	int error;

	if (needs.used && !READ_ONCE(ctx->shares))
		spare = new_shares(ctx);
	spin_lock(&ctx->lock);
	error = ctx->loaded ? claim(f, &needs, &spare) : 0;
	spin_unlock(&ctx->lock);
	pfm_free(spare);
	return error;
}

void pfm_shares_drop(struct pfm_context *ctx)
{
	spin_lock(&shares_lock);
	settle(ctx, &(const struct needs){});
	spin_unlock(&shares_lock);
	pfm_free_rcu(ctx->shares);
	ctx->shares = NULL;
}
