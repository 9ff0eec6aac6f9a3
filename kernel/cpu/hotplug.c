// SPDX-License-Identifier: GPL-2.0-only
/*
 * While the module has the PMU, each CPU's registers are ours whenever that CPU
 * is up. A CPU loses them when it goes offline or the machine is suspended, and
 * takes them again afterwards.
 */
#include <linux/cpu.h>

#include "base/reason.h"
#include "cpu/hotplug.h"
#include "cpu/interrupt.h"
#include "cpu/switch.h"
#include "cpu/timers.h"
#include "cpu/units.h"

static enum cpuhp_state hotplug_state;

/* Interrupts are off. No member can rely on what the registers held before. */
static void claim_this_cpu(void)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();

	cpu->owned = pfm_arch_claim_cpu();
	cpu->firmware_owned = !cpu->owned;
	pfm_cpu_next_generation(cpu);
	pfm_cpu_leave(cpu);
	pfm_bind_current(NULL);
}

static void release_this_cpu(void)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();

	if (cpu->member)
		pfm_cpu_unbind(cpu);
	if (cpu->owned) {
		pfm_units_release_cpu();
		pfm_arch_release_cpu();
	}
	cpu->owned = false;
	cpu->firmware_owned = false;
	cpu->dirty = 0;
	pfm_cpu_cancel_timers(cpu);
	pfm_cpu_leave(cpu);
}

/*
 * This never fails, because a CPU must come up even if we cannot count on it.
 */
static int on_cpu_online(unsigned int n)
{
	pfm_arch_prepare_cpu();
	local_irq_disable();
	claim_this_cpu();
	local_irq_enable();
	return 0;
}

static int on_cpu_offline(unsigned int n)
{
	local_irq_disable();
	release_this_cpu();
	local_irq_enable();
	irq_work_sync(&per_cpu(pfm_cpus, n).arm_timers);
	return 0;
}

/* This serves the boot CPU. The others have gone offline by now. */
static int on_suspend(PFM_SYSCORE_ARG)
{
	release_this_cpu();
	return 0;
}

static void on_resume(PFM_SYSCORE_ARG)
{
	claim_this_cpu();
}

PFM_DEFINE_SYSCORE(suspend_hooks, on_suspend, on_resume);

static int check_firmware(struct pfm_reason *why)
{
	unsigned int n;

	for_each_possible_cpu(n)
		if (READ_ONCE(per_cpu(pfm_cpus, n).firmware_owned))
			return pfm_refuse(
				why, -EBUSY,
				"firmware is using a counter of CPU %u: turn off its power or performance monitoring in the BIOS setup",
				n);
	return 0;
}

/*
 * Take the registers of all CPUs, now and as they come up. perf has been kept
 * off them.
 */
int pfm_cpus_claim(struct pfm_reason *why)
{
	int state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "perfmon:online",
				      on_cpu_online, on_cpu_offline);

	if (state < 0)
		return pfm_refuse(why, state,
				  "cannot register for CPU hotplug");
	if (check_firmware(why)) {
		cpuhp_remove_state(state);
		return -EBUSY;
	}
	hotplug_state = state;
	register_syscore(&suspend_hooks);
	return 0;
}

void pfm_cpus_release(void)
{
	unregister_syscore(&suspend_hooks);
	cpuhp_remove_state(hotplug_state);
}
