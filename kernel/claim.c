// SPDX-License-Identifier: GPL-2.0-only
/*
 * Owning the PMU. The first context takes it and the last gives it back; in
 * between, each CPU's registers are ours whenever that CPU is up. With no
 * context, nothing of ours is on the scheduler's path.
 */
#include <linux/cpu.h>

#include "cpu/units.h"
#include "cpu.h"
#include "member.h"
#include "user.h"

static DEFINE_MUTEX(claim_mutex);
static unsigned int contexts;
static unsigned int blocking_contexts; /* those with PFM_FL_NOTIFY_BLOCK */
static enum cpuhp_state hotplug_state;

/* Interrupts are off. Whatever the registers held is lost. */
static void take_cpu(void)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();

	cpu->owned = pfm_arch_claim_cpu();
	cpu->taken = !cpu->owned;
	pfm_cpu_forget(cpu);
	pfm_cpu_leave(cpu);
	pfm_bind_current(NULL);
}

static void give_up_cpu(void)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();

	if (cpu->member)
		pfm_cpu_unbind(cpu);
	if (cpu->owned) {
		pfm_units_release_cpu();
		pfm_arch_release_cpu();
	}
	cpu->owned = false;
	cpu->taken = false;
	cpu->dirty = 0;
	pfm_cpu_cancel_timers(cpu);
	pfm_cpu_leave(cpu);
}

/* Never fails: a CPU must come up even if we cannot count on it. */
static int cpu_arrives(unsigned int n)
{
	pfm_arch_prepare_cpu();
	local_irq_disable();
	take_cpu();
	local_irq_enable();
	return 0;
}

static int cpu_departs(unsigned int n)
{
	local_irq_disable();
	give_up_cpu();
	local_irq_enable();
	irq_work_sync(&per_cpu(pfm_cpus, n).arm_timers);
	return 0;
}

/* For the boot CPU. The others sleep by going offline. */
static int machine_sleeps(PFM_SYSCORE_ARG)
{
	give_up_cpu();
	return 0;
}

static void machine_wakes(PFM_SYSCORE_ARG)
{
	take_cpu();
}

PFM_DEFINE_SYSCORE(sleep_hooks, machine_sleeps, machine_wakes);

static int check_cpus(struct pfm_file *f)
{
	unsigned int n;

	for_each_possible_cpu(n)
		if (READ_ONCE(per_cpu(pfm_cpus, n).taken))
			return pfm_refuse(
				&f->reason, -EBUSY,
				"firmware is using a counter of CPU %u: turn off its power or performance monitoring in the BIOS setup",
				n);
	return 0;
}

static int take_pmu(struct pfm_file *f)
{
	int error;

	if (!pfm_arch_reserve())
		return pfm_refuse(
			&f->reason, -EBUSY,
			"perf or the NMI watchdog has the counters: end perf, and run \"sysctl kernel.nmi_watchdog=0\" as root");

	error = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "perfmon:online",
				  cpu_arrives, cpu_departs);
	if (error < 0) {
		pfm_explain(&f->reason, "cannot register for CPU hotplug");
		goto release;
	}
	hotplug_state = error;

	error = check_cpus(f);
	if (error)
		goto remove_state;
	error = pfm_hooks_register();
	if (error) {
		pfm_explain(&f->reason, "cannot hook into the scheduler");
		goto remove_state;
	}
	register_syscore(&sleep_hooks);
	return 0;

remove_state:
	cpuhp_remove_state(hotplug_state);
release:
	pfm_arch_release();
	return error;
}

static void put_pmu(void)
{
	if (--contexts)
		return;
	unregister_syscore(&sleep_hooks);
	pfm_hooks_unregister();
	cpuhp_remove_state(hotplug_state);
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
