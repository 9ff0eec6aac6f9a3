/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What one CPU's registers hold, and which member is bound to them. Only that
 * CPU changes this state, between pfm_cpu_enter() and pfm_cpu_leave().
 */
#ifndef _PFM_CPU_STATE_H
#define _PFM_CPU_STATE_H

#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/percpu.h>
#include <linux/prandom.h>

#include "cpu/member.h"

/* A CPU is throttled after this many interrupts in a row. See cpu/timers.c. */
#define PFM_MAX_INTERRUPTS 500

/**
 * struct pfm_cpu - one CPU's state
 * @member: the member that is bound to the CPU, or NULL
 * @common: that member's. Other CPUs read this, to find where a group is
 *	running
 * @set: the member's set while it is counting, and NULL while it is paused or
 *	halted
 * @since: the clock when the time was last tallied
 * @overflowed: the counters whose overflows have been seen but not yet acted on
 * @generation: changes whenever the registers stop holding what their last
 *	member left there. No value is ever used twice, on any CPU
 * @dirty: the counters that show anybody's counts, which RDPMC could leak
 * @dirty_by_others: those that show other counts than the last bound member's
 * @owned: true if the registers are ours
 * @firmware_owned: true if they should be ours, but firmware is using them
 * @polled: true while a unit that needs polling is running. Other CPUs read
 *	this
 * @busy: true while the CPU is changing this state. An NMI that arrives
 *	meanwhile only sets @deferred
 * @deferred: true if an NMI has left its work for pfm_cpu_leave() to do
 * @nmi_pending: true if a counter has wrapped, so that an NMI of ours is on its
 *	way
 * @last_nmi: when the last NMI of ours arrived, in jiffies
 * @interrupts: how many interrupts have counted towards PFM_MAX_INTERRUPTS
 * @start: what the hardware held in each counter when it was last read or
 *	written
 * @random: the source of random periods
 * @timeout_at: when @timeout will fire, on the clock of @since; or 0
 * @timeout: ends the running set's turn
 * @unthrottle: sets @interrupts back to 0
 * @arm_timers: starts those two timers on behalf of an NMI, which cannot
 * @system_member: the member of the system-wide context that is loaded on this
 *	CPU. It stays while the CPU is offline
 */
struct pfm_cpu {
	struct pfm_member *member;
	struct pfm_common *common;
	struct pfm_set *set;
	u64 since;
	unsigned long overflowed;

	u64 generation;
	unsigned long dirty;
	unsigned long dirty_by_others;

	bool owned;
	bool firmware_owned;
	bool polled;
	bool busy;
	bool deferred;
	bool nmi_pending;
	unsigned long last_nmi;
	unsigned int interrupts;

	u64 start[PFM_MAX_COUNTERS];
	struct rnd_state random;

	u64 timeout_at;
	struct hrtimer timeout;
	struct hrtimer unthrottle;
	struct irq_work arm_timers;

	struct pfm_member __rcu *system_member;
};

DECLARE_PER_CPU(struct pfm_cpu, pfm_cpus);

void pfm_cpus_init(void);

/*
 * A CPU that is throttled loads its longest periods, whatever the member wants.
 */
static inline bool pfm_cpu_is_throttled(const struct pfm_cpu *cpu)
{
	return cpu->interrupts >= PFM_MAX_INTERRUPTS;
}

/* Note that these counters now show the bound member's counts. */
static inline void pfm_cpu_mark_written(struct pfm_cpu *cpu,
					unsigned long counters)
{
	cpu->dirty |= counters;
	cpu->dirty_by_others &= ~counters;
}

/* Make every member that comes to this CPU load its registers afresh. */
static inline void pfm_cpu_next_generation(struct pfm_cpu *cpu)
{
	/*
	 * Each CPU starts from its own number, so this step keeps them all
	 * apart.
	 */
	cpu->generation += nr_cpu_ids;
}

#endif /* _PFM_CPU_STATE_H */
