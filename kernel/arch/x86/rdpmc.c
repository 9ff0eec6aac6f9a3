// SPDX-License-Identifier: GPL-2.0-only
/*
 * RDPMC in user mode. Whenever the kernel switches to an address space, it sets
 * CR4.PCE if that address space has a non-zero perf_rdpmc_allowed. So we never
 * write CR4. We change that field, and then make the kernel switch.
 */
#include <linux/cpu.h>
#include <linux/kthread.h>
#include <linux/mmu_context.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/sched/task.h>
#include <linux/smp.h>

#include "x86.h"

/*
 * perf counts its mappings in the low bits of perf_rdpmc_allowed, so we use two
 * high ones, and never clear them. The first allows RDPMC. The second says that
 * every CPU has entered the address space anew since then.
 */
#define GRANTED	    BIT(30)
#define ON_ALL_CPUS BIT(29)

/*
 * A kernel thread stays in the address space of the task that ran before it.
 * Leave that, so that the next task has to switch.
 */
static int leave_address_space(void *unused)
{
	preempt_disable();
	pfm_leave_mm();
	preempt_enable();
	return 0;
}

bool pfm_arch_allow_reads(void)
{
	struct mm_struct *mm = current->mm;
	atomic_t *allowed = &mm->context.perf_rdpmc_allowed;
	unsigned int cpu;

	if (pfm_x86.rdpmc_unsafe)
		return false;

	/*
	 * This operation is fully ordered. A CPU that enters the address space
	 * is either in its mask by now, or will see the grant.
	 */
	if (!(atomic_fetch_or(GRANTED, allowed) & ON_ALL_CPUS)) {
		cpus_read_lock();
		for_each_cpu(cpu, mm_cpumask(mm))
			smp_call_on_cpu(cpu, leave_address_space, NULL, false);
		cpus_read_unlock();
		atomic_or(ON_ALL_CPUS, allowed);
	}
	/*
	 * The bit stays clear if root has forbidden RDPMC in
	 * /sys/devices/cpu/rdpmc.
	 */
	return __read_cr4() & X86_CR4_PCE;
}

static struct mm_struct *get_init_mm(void)
{
	struct mm_struct *mm;

	rcu_read_lock();
	mm = get_task_mm(init_pid_ns.child_reaper);
	rcu_read_unlock();
	return mm;
}

/*
 * perf notes which counters it has used, and zeroes them at the next switch to
 * an address space that may read them. That comes after our switch hook, and
 * would wreck our counts. So make such a switch now, while they are idle. Any
 * address space will do; init's is always there, and can be trusted.
 */
void pfm_arch_prepare_cpu(void)
{
	struct mm_struct *mm = get_init_mm();

	if (!mm)
		return;
	atomic_inc(&mm->context.perf_rdpmc_allowed);
	leave_address_space(NULL);
	kthread_use_mm(mm);
	kthread_unuse_mm(mm);
	atomic_dec(&mm->context.perf_rdpmc_allowed);
	leave_address_space(NULL);
	mmput(mm);
}
