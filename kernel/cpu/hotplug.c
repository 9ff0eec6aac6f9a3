// SPDX-License-Identifier: GPL-2.0-only
/*
 * While the module has the PMU, each CPU's registers are ours whenever that CPU
 * is up. A CPU loses them when it goes offline or the machine is suspended, and
 * takes them again afterwards.
 *
 * CPUs are reached by interrupts, and never by threads. A thread might not get
 * to run on a CPU that a real-time task has to itself.
 */
#include <linux/cpu.h>
#include <linux/reboot.h>

#include "cpu/available.h"
#include "cpu/bind.h"
#include "cpu/handover.h"
#include "cpu/hotplug.h"
#include "cpu/interrupt.h"
#include "cpu/timers.h"

static enum cpuhp_state hotplug_state;

/* This says that CPUs are to be claimed. It changes under cpus_read_lock(). */
static bool wanted;
/* This is true once the kernel is on its way out, and no CPU may be claimed. */
static bool rebooting;

/**
 * struct survey - what the CPUs find, taken together
 * @firmware: the counters that firmware is using on any of them
 * @perf: true if perf is counting on any of them
 */
struct survey {
	atomic_long_t firmware;
	bool perf;
};

static unsigned int kind_of_this_cpu(void)
{
	struct pfm_cpu *cpu = this_cpu_ptr(&pfm_cpus);

	if (cpu->kind == PFM_MAX_KINDS)
		WRITE_ONCE(cpu->kind, pfm_arch_kind());
	return cpu->kind;
}

static void survey_this_cpu(void *info)
{
	struct survey *survey = info;
	bool perf;

	atomic_long_or(pfm_arch_survey(kind_of_this_cpu(), &perf),
		       &survey->firmware);
	if (perf)
		WRITE_ONCE(survey->perf, true);
}

/* Interrupts are off. @info is a struct survey, or NULL. */
static void claim_this_cpu(void *info)
{
	struct survey *survey = info;
	struct pfm_cpu *cpu;

	if (!wanted || READ_ONCE(rebooting))
		return;

	cpu = pfm_cpu_enter();
	cpu->claimed = true;
	pfm_cpu_take(cpu);
	if (survey) {
		atomic_long_or(cpu->firmware, &survey->firmware);
		if (pfm_pmu.perf_intrudes && !pfm_cpu_owns_registers(cpu))
			WRITE_ONCE(survey->perf, true);
	}
	pfm_cpu_follow_guest(cpu, current);
	pfm_cpu_leave(cpu);
	pfm_bind_current(NULL);
}

static void release_this_cpu(void *unused)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();

	pfm_cpu_unbind_all(cpu);
	pfm_cpu_give_back(cpu);
	cpu->claimed = false;
	cpu->guest = PFM_NO_GUEST;
	cpu->obstacles = 0;
	pfm_cpu_cancel_timers(cpu);
	pfm_cpu_leave(cpu);
}

/*
 * This never fails, because a CPU must come up even if we cannot count on it.
 */
static int on_cpu_online(unsigned int n)
{
	local_irq_disable();
	kind_of_this_cpu();
	claim_this_cpu(NULL);
	local_irq_enable();
	return 0;
}

static int on_cpu_offline(unsigned int n)
{
	local_irq_disable();
	release_this_cpu(NULL);
	local_irq_enable();
	return 0;
}

/* This serves the boot CPU. The others have gone offline by now. */
static int on_suspend(PFM_SYSCORE_ARG)
{
	release_this_cpu(NULL);
	return 0;
}

static void on_resume(PFM_SYSCORE_ARG)
{
	claim_this_cpu(NULL);
}

PFM_DEFINE_SYSCORE(suspend_hooks, on_suspend, on_resume);

/*
 * kexec does not reset the processor. Counters that we left running would
 * interrupt the next kernel, and would look to it like firmware's.
 */
static int on_reboot(struct notifier_block *block, unsigned long action,
		     void *command)
{
	WRITE_ONCE(rebooting, true);
	on_each_cpu(release_this_cpu, NULL, true);
	return NOTIFY_DONE;
}

static struct notifier_block reboot_hook = { .notifier_call = on_reboot };

/*
 * Take the registers of all CPUs, now and as they come up, and find out which
 * counters are unavailable. Return false, with nothing taken, if perf is
 * counting in spite of our reservations.
 */
bool pfm_cpus_claim(void)
{
	struct survey survey = {};

	cpus_read_lock();
	wanted = true;
	on_each_cpu(claim_this_cpu, &survey, true);
	cpus_read_unlock();
	if (survey.perf) {
		pfm_cpus_release();
		return false;
	}
	pfm_note_firmware(atomic_long_read(&survey.firmware));
	return true;
}

void pfm_cpus_release(void)
{
	cpus_read_lock();
	wanted = false;
	on_each_cpu(release_this_cpu, NULL, true);
	cpus_read_unlock();
}

/*
 * Find out which counters are unavailable, while no CPU is claimed. Return true
 * if perf is counting on any CPU.
 */
bool pfm_cpus_survey(void)
{
	struct survey survey = {};

	on_each_cpu(survey_this_cpu, &survey, true);
	pfm_note_firmware(atomic_long_read(&survey.firmware));
	return survey.perf;
}

/* Return true if perf has taken the registers of a CPU that we have claimed. */
bool pfm_cpus_have_intruder(void)
{
	unsigned int n;

	if (!pfm_pmu.perf_intrudes)
		return false;
	for_each_online_cpu(n)
		if (test_bit(PFM_OBSTACLE_TAKEN,
			     &per_cpu(pfm_cpus, n).obstacles))
			return true;
	return false;
}

/* Libraries ask which counters are available before they create a context. */
int __init pfm_hotplug_init(void)
{
	int state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN,
					      "perfmon:online", on_cpu_online,
					      on_cpu_offline);

	if (state < 0)
		return state;
	hotplug_state = state;
	register_syscore(&suspend_hooks);
	register_reboot_notifier(&reboot_hook);
	pfm_cpus_survey();
	return 0;
}

void pfm_hotplug_exit(void)
{
	unsigned int n;

	unregister_reboot_notifier(&reboot_hook);
	unregister_syscore(&suspend_hooks);
	cpuhp_remove_state_nocalls(hotplug_state);
	for_each_possible_cpu(n) {
		irq_work_sync(&per_cpu(pfm_cpus, n).arm_timers);
		irq_work_sync(&per_cpu(pfm_cpus, n).end_switch);
	}
}
