// SPDX-License-Identifier: GPL-2.0-only
/*
 * Owning the PMU. The first context takes it and the last gives it back; in
 * between, each CPU's registers are ours whenever that CPU is up. With no
 * context, nothing of ours is on the scheduler's path.
 */
#include <linux/cpu.h>

#include "cpu/hotplug.h"
#include "member.h"
#include "perfmon.h"

static DEFINE_MUTEX(claim_mutex);
static unsigned int contexts;
static unsigned int blocking_contexts; /* those with PFM_FL_NOTIFY_BLOCK */

static int take_pmu(struct pfm_file *f)
{
	int error;

	if (!pfm_arch_reserve())
		return pfm_refuse(
			&f->reason, -EBUSY,
			"perf or the NMI watchdog has the counters: end perf, and run \"sysctl kernel.nmi_watchdog=0\" as root");

	error = pfm_cpus_claim(&f->reason);
	if (error)
		goto release;
	error = pfm_hooks_register();
	if (error) {
		pfm_explain(&f->reason, "cannot hook into the scheduler");
		goto remove_state;
	}
	return 0;

remove_state:
	pfm_cpus_release();
release:
	pfm_arch_release();
	return error;
}

static void put_pmu(void)
{
	if (--contexts)
		return;
	pfm_hooks_unregister();
	pfm_cpus_release();
	pfm_arch_release();
}

static int claim(struct pfm_file *f, u32 flags)
{
	int error = contexts ? 0 : take_pmu(f);

	if (error)
		return error;
	contexts++;
	if (!(flags & PFM_FL_NOTIFY_BLOCK))
		return 0;

	error = blocking_contexts ? 0 : pfm_block_hooks_register();
	if (error) {
		put_pmu();
		return pfm_refuse(&f->reason, error,
				  "cannot hook into signal delivery");
	}
	blocking_contexts++;
	return 0;
}

/* For a new context with these PFM_FL_*. */
int pfm_claim(struct pfm_file *f, u32 flags)
{
	int error;

	mutex_lock(&claim_mutex);
	error = claim(f, flags);
	mutex_unlock(&claim_mutex);
	return error;
}

void pfm_unclaim(u32 flags)
{
	mutex_lock(&claim_mutex);
	if (flags & PFM_FL_NOTIFY_BLOCK && !--blocking_contexts)
		pfm_block_hooks_unregister();
	put_pmu();
	mutex_unlock(&claim_mutex);
}
