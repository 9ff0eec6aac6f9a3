// SPDX-License-Identifier: GPL-2.0-only
/*
 * The probes that learn of new mappings can neither take mmap_lock nor look up
 * a path. So they only note a range of addresses, in task work. The task reports
 * what is mapped there before it returns to user mode.
 *
 * Nothing is noted in the middle of an exec, when it is not yet known whether
 * the new program may be measured. The probe at its end first drops the members
 * that may not go on, and then notes the whole address space.
 */
#include <linux/irq_work.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "base/compat.h"
#include "base/task_work.h"
#include "context/mappings.h"
#include "context/reports.h"

#define NR_SPARES 8

/* This is a range that a task has yet to report. */
struct change {
	struct callback_head work;
	unsigned long start;
	unsigned long end;
};

/*
 * An NMI cannot allocate, so each CPU has a few changes to spare. They come
 * back when they have been reported. If half are out, an irq_work adds more.
 */
struct spares {
	struct change *slots[NR_SPARES];
	struct irq_work refill_work;
};

static DEFINE_PER_CPU(struct spares, cpu_spares);

static void refill(struct spares *spares, gfp_t gfp)
{
	struct change **slots = spares->slots;

	for (unsigned int i = 0; i < NR_SPARES; i++)
		if (!READ_ONCE(slots[i]))
			kfree(xchg(&slots[i], kmalloc(sizeof(**slots), gfp)));
}

static void refill_here(struct irq_work *work)
{
	refill(this_cpu_ptr(&cpu_spares), GFP_ATOMIC | __GFP_NOWARN);
}

/* Preemption is off. */
static struct change *take_spare(void)
{
	struct spares *spares = this_cpu_ptr(&cpu_spares);
	struct change *change = NULL;
	unsigned int i;

	for (i = 0; !change && i < NR_SPARES; i++)
		change = xchg(&spares->slots[i], NULL);
	if (i > NR_SPARES / 2)
		irq_work_queue(&spares->refill_work);
	return change;
}

/* It does no harm if the task moves to another CPU meanwhile. */
static void give_back(struct change *change)
{
	struct spares *spares = raw_cpu_ptr(&cpu_spares);

	for (unsigned int i = 0; change && i < NR_SPARES; i++)
		change = xchg(&spares->slots[i], change);
	kfree(change);
}

static void report_range(struct mm_struct *mm, const struct change *change)
{
	struct vm_area_struct *vma = find_vma(mm, change->start);

	while (vma && vma->vm_start < change->end) {
		pfm_report_own_mapping(vma);
		if (vma->vm_end >= change->end)
			break;
		vma = find_vma(mm, vma->vm_end);
	}
}

/* This also runs if the task is killed first, when it has no address space. */
static void report_change(struct callback_head *work)
{
	struct change *change = container_of(work, struct change, work);
	struct mm_struct *mm = current->mm;

	if (mm && !mmap_read_lock_killable(mm)) {
		report_range(mm, change);
		mmap_read_unlock(mm);
	}
	give_back(change);
	module_put(THIS_MODULE);
}

static void note_change(unsigned long start, unsigned long end)
{
	struct change *change;

	/* These tasks never return to user mode. */
	if (current->flags &
	    (PF_EXITING | PF_KTHREAD | PF_IO_WORKER | PF_USER_WORKER))
		return;
	preempt_disable();
	change = take_spare();
	preempt_enable();
	if (!change) {
		pfm_report_loss();
		return;
	}
	*change = (struct change){ { .func = report_change }, start, end };
	__module_get(THIS_MODULE);
	pfm_task_work_add(current, &change->work);
}

/*
 * The kprobe calls this, perhaps as an NMI. A debugger can make another
 * process's stack grow, so @vma need not be the current task's.
 */
void pfm_on_mmap(const struct vm_area_struct *vma)
{
	if (pfm_has_listener(vma->vm_flags & VM_EXEC) &&
	    vma->vm_mm == current->mm && !current->in_execve)
		note_change(vma->vm_start, vma->vm_end);
}

/* Call this at the end of an exec. */
void pfm_report_new_program(void)
{
	if (pfm_has_listener(true))
		note_change(0, ULONG_MAX);
}

/* A CPU that gets no spares now tries again when it needs one. */
void __init pfm_mappings_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct spares *spares = per_cpu_ptr(&cpu_spares, cpu);

		spares->refill_work = IRQ_WORK_INIT_HARD(refill_here);
		refill(spares, GFP_KERNEL);
	}
}

/* Call this when no probe and no task work can be running. */
void pfm_mappings_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct spares *spares = per_cpu_ptr(&cpu_spares, cpu);

		irq_work_sync(&spares->refill_work);
		for (unsigned int i = 0; i < NR_SPARES; i++)
			kfree(spares->slots[i]);
	}
}
