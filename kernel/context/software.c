// SPDX-License-Identifier: GPL-2.0-only
/*
 * Software events belong to no set. Each member has its own counts, and adds to
 * totals that last as long as the context. cpu/software.c does the counting.
 */
#include "base/reason.h"
#include "context/optional_probes.h"
#include "context/read.h"
#include "context/software.h"

/* Give a new context its totals, and attach the probes that it needs. */
int pfm_software_add(struct pfm_context *ctx, struct pfm_reason *why)
{
	bool on_cpu = ctx->flags & PFM_FL_SYSTEM_WIDE;
	atomic64_t *totals;
	int error;

	totals = pfm_alloc(ctx->quota, PFM_NR_SW_EVENTS * sizeof(*totals));
	if (!totals)
		return pfm_no_memory(why, "the software events");
	ctx->common.software_totals = totals;

	error = pfm_need_probes(ctx, PFM_PROBES_SOFTWARE);
	if (!error && on_cpu)
		error = pfm_need_probes(ctx, PFM_PROBES_MIGRATIONS);
	if (error)
		return pfm_refuse(why, error,
				  "cannot hook into switches and page faults");
	return 0;
}

/*
 * Have the running members take the events that their CPUs have counted. This
 * must come before any change in the context's halts, which would otherwise
 * apply to those events too. For a group, the caller need not hold the mutex.
 */
void pfm_software_collect(struct pfm_context *ctx)
{
	if (!(ctx->flags & PFM_FL_SOFTWARE))
		return;
	if (pfm_is_group(ctx))
		pfm_group_inspect(&ctx->common, pfm_software_update);
	else if (ctx->member)
		pfm_member_inspect(ctx->member, pfm_software_update, NULL);
}

static void take_counts(struct pfm_member *member, void *counts)
{
	pfm_software_update(member, NULL);
	memcpy(counts, member->software->counts,
	       sizeof(member->software->counts));
}

/* The totals keep growing, so each kind of fault is read before their sum. */
static void take_totals(struct pfm_context *ctx, u64 *counts)
{
	pfm_software_collect(ctx);
	for (unsigned int i = PFM_NR_SW_EVENTS; i--;)
		counts[i] =
			atomic64_read_acquire(&ctx->common.software_totals[i]);
}

static struct pfarg_faults faults_at(const u64 *counts)
{
	return (struct pfarg_faults){ counts[PFM_FAULT_ANY],
				      counts[PFM_FAULT_MINOR],
				      counts[PFM_FAULT_MAJOR] };
}

/* Fill in the software events of the member that @arg names, or the totals. */
int pfm_software_read(struct pfm_context *ctx, struct pfarg_software *arg,
		      struct pfm_reason *why)
{
	u64 counts[PFM_NR_SW_EVENTS];
	int error;

	if (!(ctx->flags & PFM_FL_SOFTWARE))
		return pfm_refuse(
			why, -EINVAL,
			"the context was created without PFM_FL_SOFTWARE");
	if (arg->member) {
		error = pfm_inspect(ctx, arg->member, take_counts, counts, why);
		if (error)
			return error;
	}
	/* Outside a group, the one member reads as the context does. */
	if (!arg->member || !pfm_is_group(ctx))
		take_totals(ctx, counts);

	*arg = (struct pfarg_software){
		.member = arg->member,
		.time = counts[PFM_SW_TIME],
		.switches = counts[PFM_SW_SWITCHES],
		.migrations = counts[PFM_SW_MIGRATIONS],
		.user = faults_at(&counts[PFM_SW_USER_FAULTS]),
		.kernel = faults_at(&counts[PFM_SW_KERNEL_FAULTS]),
	};
	return 0;
}
