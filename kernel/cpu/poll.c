// SPDX-License-Identifier: GPL-2.0-only
/*
 * While any loaded context uses a unit that has a poll interval, a worker
 * visits the CPUs on which such a unit is running, and has them collect their
 * counts.
 */
#include <linux/smp.h>
#include <linux/workqueue.h>

#include "cpu/counters.h"
#include "cpu/interrupt.h"
#include "cpu/merge.h"
#include "cpu/poll.h"

/* This is the number of loaded contexts that need polling. */
static atomic_t users;

static void poll_all(struct work_struct *work);
static DECLARE_DELAYED_WORK(poller, poll_all);

static void poll_later(void)
{
	queue_delayed_work(system_freezable_wq, &poller,
			   msecs_to_jiffies(pfm_pmu.poll_ms));
}

/*
 * A CPU that is skipped between a stop and a start has only just read its
 * units.
 */
static bool needs_poll(int n, void *unused)
{
	return READ_ONCE(per_cpu(pfm_cpus, n).running_units) &
	       pfm_pmu.polled_units;
}

static void poll_this_cpu(void *unused)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();

	if (cpu->merge)
		pfm_merge_refresh(cpu);
	else
		pfm_cpu_collect(cpu);
	pfm_cpu_leave(cpu);
}

static void poll_all(struct work_struct *work)
{
	on_each_cpu_cond(needs_poll, poll_this_cpu, NULL, true);
	if (atomic_read(&users))
		poll_later();
}

/* Keep the polling going until the matching pfm_poll_put(). Neither sleeps. */
void pfm_poll_get(void)
{
	atomic_inc(&users);
	poll_later();
}

void pfm_poll_put(void)
{
	atomic_dec(&users);
}

void pfm_poll_exit(void)
{
	cancel_delayed_work_sync(&poller);
}
