/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A CPU's counters, and the member that is bound to them. Only that CPU
 * touches this state, between pfm_cpu_enter() and pfm_cpu_leave().
 */
#ifndef _PFM_CPU_H
#define _PFM_CPU_H

#include <linux/hrtimer.h>
#include <linux/percpu.h>
#include <linux/prandom.h>

#include "perfmon.h"

/* Interrupts that a CPU takes before it insists on a rest. */
#define PFM_BURST 500

struct pfm_cpu {
	struct pfm_member *member;
	struct pfm_context *ctx;    /* the member's. Other CPUs compare it */
	struct pfm_set *set;	    /* the member's, while it is counting */
	u64 since;		    /* the clock, and */
	u64 start[PFM_MAX_COUNTERS]; /* the hardware, when last tallied */
	unsigned long overflowed;   /* seen, and not yet acted on */

	u64 stamp;	       /* see pfm_member; no value is used twice */
	unsigned long dirty;   /* counters that show somebody's counts */
	unsigned long foreign; /* those that are not the stamp holder's */

	bool polled;
	bool owned;		/* the registers are ours */
	bool taken;		/* they should be, but firmware has them */
	bool busy;		/* an NMI must keep out, and set */
	bool deferred;		/* this */
	bool owed;		/* a counter wrapped, so an NMI is coming */
	unsigned long last_nmi; /* in jiffies */
	unsigned int burst;	/* interrupts since the last rest */

	struct rnd_state random;

	u64 alarm; /* when the timeout fires, or 0 */
	struct hrtimer timeout;
	struct hrtimer rest;
	struct irq_work arm_timers;

	struct pfm_member __rcu *resident; /* system-wide, even when offline */
};

DECLARE_PER_CPU(struct pfm_cpu, pfm_cpus);

/* counters.c */
void pfm_counters_init(void);
void pfm_cpu_pause(struct pfm_cpu *cpu, struct pt_regs *regs);
void pfm_cpu_resume(struct pfm_cpu *cpu);
struct pfm_set *pfm_cpu_pause_lightly(struct pfm_cpu *cpu,
				      struct pt_regs *regs);
void pfm_cpu_resume_lightly(struct pfm_cpu *cpu, struct pfm_set *enabled);
void pfm_cpu_collect_events(struct pfm_cpu *cpu);
void pfm_cpu_collect(struct pfm_cpu *cpu);
u64 pfm_cpu_period(struct pfm_cpu *cpu, unsigned int i);
void pfm_cpu_add_events(struct pfm_cpu *cpu, unsigned int i, u64 events);

/* interrupt.c */
bool pfm_interrupt(struct pt_regs *regs);
void pfm_cpus_init(void);
void pfm_cpu_run_deferred(struct pfm_cpu *cpu);
void pfm_cpu_set_alarm(struct pfm_cpu *cpu);
void pfm_cpu_cancel_timers(struct pfm_cpu *cpu);

/* switch.c */
void pfm_cpu_unbind(struct pfm_cpu *cpu);
void pfm_switch(void *data, bool preempt, struct task_struct *prev,
		struct task_struct *next, unsigned int prev_state);

static __always_inline void pfm_cpu_set_busy(struct pfm_cpu *cpu, bool busy)
{
	/* The only other party is this CPU's NMI handler. */
	barrier();
	WRITE_ONCE(cpu->busy, busy);
	barrier();
}

static __always_inline struct pfm_cpu *pfm_cpu_enter(void)
{
	struct pfm_cpu *cpu = this_cpu_ptr(&pfm_cpus);

	lockdep_assert_irqs_disabled();
	pfm_cpu_set_busy(cpu, true);
	return cpu;
}

static __always_inline void pfm_cpu_leave(struct pfm_cpu *cpu)
{
	pfm_cpu_set_busy(cpu, false);
	if (unlikely(READ_ONCE(cpu->deferred)))
		pfm_cpu_run_deferred(cpu);
}

static inline bool pfm_cpu_is_throttled(const struct pfm_cpu *cpu)
{
	return cpu->burst >= PFM_BURST;
}

/* Is the CPU to load its longest periods? If so, the bound member hears of it. */
static inline bool pfm_cpu_must_rest(struct pfm_cpu *cpu)
{
	if (likely(cpu->burst < PFM_BURST))
		return false;
	pfm_limit_applied(&cpu->member->ctx->limits, PFM_LIMIT_RATE);
	return true;
}

/* These counters now show the bound member's counts. */
static inline void pfm_cpu_mark_written(struct pfm_cpu *cpu,
					unsigned long counters)
{
	cpu->dirty |= counters;
	cpu->foreign &= ~counters;
}

/* From now on, no member finds its registers still in this CPU. */
static inline void pfm_cpu_forget(struct pfm_cpu *cpu)
{
	/* Each CPU's stamps start from its number. */
	cpu->stamp += nr_cpu_ids;
}

#endif /* _PFM_CPU_H */
