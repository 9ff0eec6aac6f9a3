// SPDX-License-Identifier: GPL-2.0-only
/*
 * The first context takes the PMU from perf and hooks into the scheduler, and
 * the last one undoes that. So while there is no context, perf works as usual,
 * and nothing of ours is on the scheduler's path.
 */
#include <linux/mutex.h>

#include "base/reason.h"
#include "context/claim.h"
#include "context/tracepoints.h"
#include "cpu/hotplug.h"
#include "pmu.h"

/*
 * The mutex covers the number of all contexts, and of those that have
 * PFM_FL_NOTIFY_BLOCK.
 */
static DEFINE_MUTEX(claim_mutex);
static unsigned int nr_contexts;
static unsigned int nr_blocking;

static int take_pmu(struct pfm_reason *why)
{
	int error;

	if (!pfm_arch_reserve())
		return pfm_refuse(
			why, -EBUSY,
			"perf or the NMI watchdog has the counters: end perf, and run \"sysctl kernel.nmi_watchdog=0\" as root");

	error = pfm_cpus_claim(why);
	if (error)
		goto release_pmu;
	error = pfm_task_probes_register();
	if (error) {
		pfm_explain(why, "cannot hook into the scheduler");
		goto release_cpus;
	}
	return 0;

release_cpus:
	pfm_cpus_release();
release_pmu:
	pfm_arch_release();
	return error;
}

static void put_pmu(void)
{
	if (--nr_contexts)
		return;
	pfm_task_probes_unregister();
	pfm_cpus_release();
	pfm_arch_release();
}

static int claim(u32 flags, struct pfm_reason *why)
{
	int error = nr_contexts ? 0 : take_pmu(why);

	if (error)
		return error;
	nr_contexts++;
	if (!(flags & PFM_FL_NOTIFY_BLOCK))
		return 0;

	error = nr_blocking ? 0 : pfm_blocking_probes_register();
	if (error) {
		put_pmu();
		return pfm_refuse(why, error,
				  "cannot hook into signal delivery");
	}
	nr_blocking++;
	return 0;
}

/*
 * Take what a new context with these PFM_FL_* needs, unless other contexts have
 * it already.
 */
int pfm_claim(u32 flags, struct pfm_reason *why)
{
	int error;

	mutex_lock(&claim_mutex);
	error = claim(flags, why);
	mutex_unlock(&claim_mutex);
	return error;
}

/* Undo pfm_claim(), for a context that had these PFM_FL_* and is gone. */
void pfm_unclaim(u32 flags)
{
	mutex_lock(&claim_mutex);
	if (flags & PFM_FL_NOTIFY_BLOCK && !--nr_blocking)
		pfm_blocking_probes_unregister();
	put_pmu();
	mutex_unlock(&claim_mutex);
}
