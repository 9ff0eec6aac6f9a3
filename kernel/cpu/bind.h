/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Making a CPU the owner of members, and ending that. The caller of each
 * function that takes a CPU is between pfm_cpu_enter() and pfm_cpu_leave().
 */
#ifndef _PFM_CPU_BIND_H
#define _PFM_CPU_BIND_H

#include "cpu/lone.h"

void pfm_bind_thread(struct pfm_cpu *cpu, struct task_struct *task,
		     struct pfm_member *member);
void pfm_unbind_merged(struct pfm_cpu *cpu, struct pfm_member *member);
void pfm_unbind_thread(struct pfm_cpu *cpu);
void pfm_cpu_unbind_all(struct pfm_cpu *cpu);
void pfm_cpu_simplify(struct pfm_cpu *cpu);
void pfm_bind_current(void *unused);
void pfm_unbind_caller(void);

/* Call pfm_bind_current() from a task that has interrupts on. */
static inline void pfm_bind_caller(void)
{
	local_irq_disable();
	pfm_bind_current(NULL);
	local_irq_enable();
}

/*
 * Become the owner of an unbound member, unless it is still being added or is
 * leaving. @others are the signatures of the members that are bound already.
 */
static __always_inline bool pfm_take_member(struct pfm_cpu *cpu,
					    struct pfm_member *member,
					    unsigned long others)
{
	if (unlikely(!cpu->claimed))
		return false;

	WRITE_ONCE(cpu->signatures, others | member->common->signature);
	raw_spin_lock(&member->lock);
	/*
	 * This pairs with the barrier in on_cpus(), in cpu/owner.c. If a group
	 * is being started or stopped, either we see its new halts, or it sees
	 * its signature here and calls us.
	 */
	smp_mb__after_spinlock();
	if (unlikely(member->halts &
		     (BIT(PFM_HALT_NEW) | BIT(PFM_HALT_EVICTED)))) {
		raw_spin_unlock(&member->lock);
		WRITE_ONCE(cpu->signatures, others);
		return false;
	}
	WRITE_ONCE(member->cpu, smp_processor_id());
	raw_spin_unlock(&member->lock);
	if (pfm_is_hybrid() && member->kind != cpu->kind)
		pfm_kind_enter(member, cpu->kind);
	return true;
}

/* Stop being a paused member's owner. @others are as for pfm_take_member(). */
static __always_inline void
pfm_let_go(struct pfm_cpu *cpu, struct pfm_member *member, unsigned long others)
{
	/*
	 * A reader that sees this store also sees what the pause added to the
	 * group's totals.
	 */
	smp_store_release(&cpu->signatures, others);
	/*
	 * The next owner sees the member's tally. It may free the member, so
	 * this comes last.
	 */
	smp_store_release(&member->cpu, -1);
}

/*
 * Make a member that this CPU owns its lone one, and resume it.
 *
 * The registers keep their values when a member leaves. If it is the next to
 * come back, its generation still equals the CPU's, and nothing needs loading.
 */
static __always_inline void pfm_run_alone(struct pfm_cpu *cpu,
					  struct pfm_member *member)
{
	cpu->member = member;
	if (member->generation == cpu->generation) {
		pfm_resume_inline(cpu, member);
		return;
	}
	pfm_cpu_forget(cpu);
	member->shut_out = false;
	pfm_cpu_resume(cpu);
}

/* Bind a member to a CPU that has none, and resume it. */
static __always_inline void pfm_bind_lone(struct pfm_cpu *cpu,
					  struct pfm_member *member)
{
	if (likely(pfm_take_member(cpu, member, 0)))
		pfm_run_alone(cpu, member);
}

/* Pause the lone member, and stop being its owner. */
static __always_inline void pfm_unbind_lone(struct pfm_cpu *cpu)
{
	struct pfm_member *member = cpu->member;

	pfm_pause_inline(cpu, member, NULL);
	if (member->fast_page)
		pfm_fast_invalidate(member->fast_page);
	cpu->member = NULL;
	pfm_let_go(cpu, member, 0);
}

#endif /* _PFM_CPU_BIND_H */
