// SPDX-License-Identifier: GPL-2.0-only
/*
 * The overflow NMI pauses the bound member and resumes it. The pause finds any
 * overflow and acts on it, as every pause does. What is left for this file is
 * to acknowledge the interrupt, to count it towards the rate limit, and to say
 * whether it was ours.
 */
#include <linux/jiffies.h>
#include <linux/ptrace.h>

#include "cpu/counters.h"
#include "cpu/interrupt.h"

/*
 * One overflow can cause a second NMI: some processors send two, and one can be
 * latched while we handle its cause. So for this long after an NMI of ours, we
 * claim any other.
 */
#define REPEAT_JIFFIES HZ

static bool nmi_is_ours(struct pfm_cpu *cpu)
{
	if (!cpu->nmi_pending)
		return jiffies - cpu->last_nmi < REPEAT_JIFFIES;
	cpu->nmi_pending = false;
	cpu->last_nmi = jiffies;
	return true;
}

/*
 * Count an interrupt towards the rate limit, which cpu/timers.c explains.
 *
 * An NMI in a thread's own user code is exempt, because it slows only that
 * thread. That does not hold if the set is privileged. Such a set may count the
 * end of this handler, so that the next NMI would come before any other
 * instruction or interrupt, for ever.
 */
static void count_interrupt(struct pfm_cpu *cpu, struct pt_regs *regs)
{
	const struct pfm_member *member = cpu->member;

	if (regs && user_mode(regs) && member && member->task &&
	    !member->set->privileged)
		return;
	if (regs && pfm_arch_nmi_stack_is_low(regs)) {
		cpu->interrupts = PFM_MAX_INTERRUPTS;
		irq_work_queue(&cpu->arm_timers);
	} else if (!pfm_cpu_is_throttled(cpu) &&
		   ++cpu->interrupts == PFM_MAX_INTERRUPTS / 2) {
		irq_work_queue(&cpu->arm_timers);
	}
}

static bool handle_nmi(struct pfm_cpu *cpu, struct pt_regs *regs)
{
	struct pfm_set *enabled;

	if (!cpu->owned)
		return nmi_is_ours(cpu);

	enabled = pfm_cpu_pause_enabled(cpu, regs);
	if (!enabled)
		pfm_cpu_pause(cpu, regs);
	if (cpu->nmi_pending)
		count_interrupt(cpu, regs);
	pfm_pmu.ops.acknowledge();
	if (enabled)
		pfm_cpu_resume_enabled(cpu, enabled);
	else if (cpu->member)
		pfm_cpu_resume(cpu);
	return nmi_is_ours(cpu);
}

/*
 * The architecture calls this in every NMI. It returns false if that was not
 * ours.
 */
bool pfm_interrupt(struct pt_regs *regs)
{
	struct pfm_cpu *cpu = this_cpu_ptr(&pfm_cpus);

	if (likely(!READ_ONCE(cpu->busy)))
		return handle_nmi(cpu, regs);
	WRITE_ONCE(cpu->deferred, true);
	return true;
}

/*
 * Do the work of the NMIs that found the CPU busy, and of any that come
 * meanwhile.
 */
void pfm_cpu_run_deferred(struct pfm_cpu *cpu)
{
	do {
		pfm_cpu_set_busy(cpu, true);
		WRITE_ONCE(cpu->deferred, false);
		handle_nmi(cpu, NULL);
		pfm_cpu_set_busy(cpu, false);
	} while (READ_ONCE(cpu->deferred));
}

/* No CPU may claim an NMI as a repeat before it has had one of ours. */
void __init pfm_interrupt_init(void)
{
	unsigned int n;

	for_each_possible_cpu(n)
		per_cpu(pfm_cpus, n).last_nmi = jiffies - REPEAT_JIFFIES;
}
