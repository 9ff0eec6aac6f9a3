// SPDX-License-Identifier: GPL-2.0-only
/*
 * The first context takes the PMU from perf and hooks into the scheduler, and
 * the last one undoes that. So while there is no context, perf works as usual,
 * and nothing of ours is on the scheduler's path.
 */
#include <linux/mutex.h>

#include "base/reason.h"
#include "context/claim.h"
#include "context/context.h"
#include "context/optional_probes.h"
#include "context/tracepoints.h"
#include "context/watchdog.h"
#include "cpu/available.h"
#include "cpu/hotplug.h"
#include "pmu.h"

/* The mutex covers the four variables that follow it. */
static DEFINE_MUTEX(claim_mutex);
/* This lists all contexts, in the order of their ids. */
static LIST_HEAD(claimants);
static u64 last_id;
/* The last visit ended at this node, so the next need not start afresh. */
static struct list_head *visited = &claimants;
/* This is the number of contexts that have PFM_FL_NOTIFY_BLOCK. */
static unsigned int nr_blocking;

/* Return false if perf has the counters. */
static bool try_to_take(void)
{
	if (!pfm_arch_reserve())
		return false;
	if (pfm_cpus_claim())
		return true;
	pfm_arch_release();
	return false;
}

static void give_back(void)
{
	pfm_cpus_release();
	pfm_arch_release();
}

static int refuse_busy(struct pfm_reason *why)
{
	if (pfm_watchdog_stays_on())
		return pfm_refuse(
			why, -EBUSY,
			"the NMI watchdog has the counters: as root, run \"sysctl kernel.nmi_watchdog=0\", or let the module do that, with its parameter pause_watchdog=Y");
	return pfm_refuse(
		why, -EBUSY,
		"perf has the counters: end whatever uses its hardware events, be it perf, a profiler, or a virtual machine with a virtual PMU");
}

static int take_counters(struct pfm_reason *why)
{
	int error;

	if (!try_to_take() && !(pfm_watchdog_pause() && try_to_take()))
		return refuse_busy(why);

	if (pfm_unavailable == pfm_pmu.core_counters)
		error = pfm_refuse(why, -EBUSY, "no counter is left: %s",
				   pfm_why_unavailable(0));
	else if (pfm_probes_attach(PFM_PROBES_SWITCH))
		error = pfm_refuse(why, -ENOMEM,
				   "cannot hook into the scheduler");
	else
		return 0;
	give_back();
	return error;
}

static void leave_to_perf(void)
{
	if (pfm_pmu.perf_intrudes)
		pfm_probes_detach(PFM_PROBES_PERF);
	pfm_watchdog_release();
}

static int take_pmu(struct pfm_reason *why)
{
	int error;

	if (pfm_pmu.perf_intrudes && pfm_probes_attach(PFM_PROBES_PERF))
		return pfm_refuse(why, -ENOMEM, "cannot watch perf");
	pfm_watchdog_hold();
	error = take_counters(why);
	if (error)
		leave_to_perf();
	return error;
}

static void put_pmu(struct pfm_context *ctx)
{
	if (visited == &ctx->claimant)
		visited = visited->prev;
	list_del(&ctx->claimant);
	if (!list_empty(&claimants))
		return;
	pfm_detach_unused_probes();
	pfm_probes_detach(PFM_PROBES_SWITCH);
	give_back();
	leave_to_perf();
}

static int claim(struct pfm_context *ctx, struct pfm_reason *why)
{
	int error = list_empty(&claimants) ? take_pmu(why) : 0;

	if (error)
		return error;
	ctx->id = ++last_id;
	list_add_tail(&ctx->claimant, &claimants);
	if (!(ctx->flags & PFM_FL_NOTIFY_BLOCK))
		return 0;

	error = nr_blocking ? 0 : pfm_probes_attach(PFM_PROBES_BLOCKING);
	if (error) {
		put_pmu(ctx);
		return pfm_refuse(
			why, error,
			"cannot hook into signals and the return to user mode");
	}
	nr_blocking++;
	return 0;
}

/* Take what a new context needs, unless other contexts have it already. */
int pfm_claim(struct pfm_context *ctx, struct pfm_reason *why)
{
	int error;

	mutex_lock(&claim_mutex);
	error = claim(ctx, why);
	mutex_unlock(&claim_mutex);
	return error;
}

/* Undo pfm_claim(), for a context that has been unloaded for the last time. */
void pfm_unclaim(struct pfm_context *ctx)
{
	mutex_lock(&claim_mutex);
	if (ctx->flags & PFM_FL_NOTIFY_BLOCK && !--nr_blocking)
		pfm_probes_detach(PFM_PROBES_BLOCKING);
	put_pmu(ctx);
	mutex_unlock(&claim_mutex);
}

static struct pfm_context *claimant_at(struct list_head *node)
{
	return list_entry(node, struct pfm_context, claimant);
}

/* Leave @visited at the last context whose id is below @id, or at the head. */
static void seek(u64 id)
{
	while (visited != &claimants && claimant_at(visited)->id >= id) {
		visited = visited->prev;
		cond_resched();
	}
	while (visited->next != &claimants &&
	       claimant_at(visited->next)->id < id) {
		visited = visited->next;
		cond_resched();
	}
}

/*
 * Call @fn for the first context whose id is at least @id, or return false if
 * there is none. That context stays in memory meanwhile, but @fn does not hold
 * its mutex.
 */
bool pfm_visit_claimant(u64 id, pfm_claimant_fn *fn, void *arg)
{
	bool found;

	mutex_lock(&claim_mutex);
	seek(id);
	found = visited->next != &claimants;
	if (found)
		fn(claimant_at(visited->next), arg);
	mutex_unlock(&claim_mutex);
	return found;
}

/* The only way to learn of perf's reservations is to try for them. */
static bool perf_has_counters(void)
{
	if (!list_empty(&claimants))
		return pfm_cpus_have_intruder();
	if (pfm_cpus_survey() || !pfm_arch_reserve())
		return true;
	pfm_arch_release();
	return false;
}

/* Return the PFM_OTHER_* that apply now. */
u32 pfm_other_claimants(void)
{
	u32 others = 0;

	mutex_lock(&claim_mutex);
	if (perf_has_counters())
		others |= PFM_OTHER_PERF;
	if (pfm_unavailable & ~pfm_pmu.faulty_counters)
		others |= PFM_OTHER_FIRMWARE;
	if (pfm_watchdog_is_paused())
		others |= PFM_OTHER_PAUSED;
	mutex_unlock(&claim_mutex);
	return others;
}
