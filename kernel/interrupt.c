// SPDX-License-Identifier: GPL-2.0-only
/*
 * What interrupts a CPU on our behalf: the overflow NMI, the time-out of a set,
 * and the end of the rest that follows a burst of NMIs.
 *
 * The rate limit measures progress, not time. Half way through a burst, we ask
 * for a timer that forgives it. A CPU that reaches the end of the burst first
 * loads its longest periods until then. If NMIs leave no room for anything
 * else, the timer cannot even start before they stop, so the rest is a whole
 * one, however slow the machine is.
 */
#include <linux/jiffies.h>
#include <linux/ptrace.h>
#include <linux/random.h>

#include "cpu.h"

#define REST_NS	     (5 * NSEC_PER_MSEC)
#define MAX_ALARM_NS (3600ULL * NSEC_PER_SEC)

/* An NMI may be doubled, or be latched while we handle its cause. */
#define ECHO_JIFFIES HZ

static bool nmi_expected(struct pfm_cpu *cpu)
{
	if (!cpu->owed)
		return jiffies - cpu->last_nmi < ECHO_JIFFIES;
	cpu->owed = false;
	cpu->last_nmi = jiffies;
	return true;
}

/*
 * An NMI in a thread's own user code costs that thread alone, unless the set is
 * privileged. That may count the end of this handler, whose return would then
 * meet the next NMI before any instruction or interrupt, for ever.
 */
static void count_burst(struct pfm_cpu *cpu, struct pt_regs *regs)
{
	const struct pfm_member *member = cpu->member;

	if (regs && user_mode(regs) && member && member->task &&
	    !member->set->privileged)
		return;
	if (regs && pfm_arch_nmi_stack_is_low(regs)) {
		cpu->burst = PFM_BURST;
		irq_work_queue(&cpu->arm_timers);
	} else if (cpu->burst < PFM_BURST && ++cpu->burst == PFM_BURST / 2) {
		irq_work_queue(&cpu->arm_timers);
	}
}

static bool handle_nmi(struct pfm_cpu *cpu, struct pt_regs *regs)
{
	struct pfm_set *enabled;

	if (!cpu->owned)
		return nmi_expected(cpu);

	enabled = pfm_cpu_pause_lightly(cpu, regs);
	if (!enabled)
		pfm_cpu_pause(cpu, regs);
	if (cpu->owed)
		count_burst(cpu, regs);
	pfm_pmu.ops.acknowledge();
	if (enabled)
		pfm_cpu_resume_lightly(cpu, enabled);
	else if (cpu->member)
		pfm_cpu_resume(cpu);
	return nmi_expected(cpu);
}

bool pfm_interrupt(struct pt_regs *regs)
{
	struct pfm_cpu *cpu = this_cpu_ptr(&pfm_cpus);

	if (likely(!READ_ONCE(cpu->busy)))
		return handle_nmi(cpu, regs);
	WRITE_ONCE(cpu->deferred, true);
	return true;
}

/* Does the work of the NMIs that found the CPU busy. */
void pfm_cpu_run_deferred(struct pfm_cpu *cpu)
{
	do {
		pfm_cpu_set_busy(cpu, true);
		WRITE_ONCE(cpu->deferred, false);
		handle_nmi(cpu, NULL);
		pfm_cpu_set_busy(cpu, false);
	} while (READ_ONCE(cpu->deferred));
}

/*
 * The running set has a time-out. Timers are dear, so one that is due sooner
 * stays as it is, and none is cancelled when a thread leaves the CPU.
 */
void pfm_cpu_set_alarm(struct pfm_cpu *cpu)
{
	u64 left = min(cpu->member->tally->time_left, MAX_ALARM_NS);

	if (cpu->alarm && cpu->alarm <= cpu->since + left)
		return;
	if (in_nmi()) {
		irq_work_queue(&cpu->arm_timers);
		return;
	}
	cpu->alarm = cpu->since + left;
	hrtimer_start(&cpu->timeout, left, HRTIMER_MODE_REL_PINNED_HARD);
}

/* Resuming leaves a set whose time is up, and sets the alarm. */
static void check_timeout(struct pfm_cpu *cpu)
{
	if (cpu->set && cpu->set->timeout) {
		pfm_cpu_pause(cpu, NULL);
		pfm_cpu_resume(cpu);
	}
}

static enum hrtimer_restart timeout_over(struct hrtimer *timer)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();

	cpu->alarm = 0;
	check_timeout(cpu);
	pfm_cpu_leave(cpu);
	return HRTIMER_NORESTART;
}

/* The registers hold the longest periods, for whoever ran during the rest. */
static void restore_periods(struct pfm_cpu *cpu)
{
	struct pfm_member *member = cpu->member;

	pfm_cpu_forget(cpu);
	if (!member)
		return;
	pfm_cpu_pause(cpu, NULL);
	member->stamp = cpu->stamp;
	member->loaded = 0;
	pfm_cpu_resume(cpu);
}

static enum hrtimer_restart rest_over(struct hrtimer *timer)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();
	bool limited = cpu->burst >= PFM_BURST;

	cpu->burst = 0;
	if (limited)
		restore_periods(cpu);
	pfm_cpu_leave(cpu);
	return HRTIMER_NORESTART;
}

static void arm_timers(struct irq_work *work)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();

	if (cpu->burst >= PFM_BURST / 2 && !hrtimer_is_queued(&cpu->rest))
		hrtimer_start(&cpu->rest, REST_NS,
			      HRTIMER_MODE_REL_PINNED_HARD);
	check_timeout(cpu);
	pfm_cpu_leave(cpu);
}

/* They are pinned here and interrupts are off, so neither is running. */
void pfm_cpu_cancel_timers(struct pfm_cpu *cpu)
{
	hrtimer_try_to_cancel(&cpu->timeout);
	hrtimer_try_to_cancel(&cpu->rest);
	cpu->alarm = 0;
	cpu->burst = 0;
}

void pfm_cpus_init(void)
{
	unsigned int n;

	for_each_possible_cpu(n) {
		struct pfm_cpu *cpu = per_cpu_ptr(&pfm_cpus, n);

		cpu->stamp = n + nr_cpu_ids;
		cpu->last_nmi = jiffies - ECHO_JIFFIES;
		prandom_seed_state(&cpu->random, get_random_u64());
		cpu->arm_timers = IRQ_WORK_INIT_HARD(arm_timers);
		hrtimer_setup(&cpu->timeout, timeout_over, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
		hrtimer_setup(&cpu->rest, rest_over, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
	}
}
