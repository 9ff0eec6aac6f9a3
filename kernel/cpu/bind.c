// SPDX-License-Identifier: GPL-2.0-only
/*
 * A thread's members are bound to a CPU from when the thread is switched in
 * until it is switched out. A system-wide context's member stays bound for as
 * long as its CPU is up.
 */
#include "cpu/bind.h"
#include "cpu/handover.h"
#include "cpu/interrupt.h"
#include "cpu/lookup.h"
#include "cpu/merge.h"

/* Bind a member beside any others. The caller has to resume them all. */
void pfm_bind_merged(struct pfm_cpu *cpu, struct pfm_member *member)
{
	if (!pfm_take_member(cpu, member, cpu->signatures))
		return;
	pfm_merge_begin(cpu);
	pfm_merge_add(cpu, member);
}

static void unbind_nth(struct pfm_cpu *cpu, unsigned int n)
{
	struct pfm_merge *merge = cpu->merge;
	struct pfm_member *member = merge->members[n], *other;
	unsigned long others = 0;

	pfm_merge_remove(cpu, n);
	pfm_for_each_merged(other, merge)
		others |= other->common->signature;
	pfm_let_go(cpu, member, others);
}

/* Unbind one of the merged members, which are paused. */
void pfm_unbind_merged(struct pfm_cpu *cpu, struct pfm_member *member)
{
	unsigned int n = 0;

	while (cpu->merge->members[n] != member)
		n++;
	unbind_nth(cpu, n);
}

/*
 * Unbind those merged members that belong to a thread. The caller has to resume
 * the rest.
 */
void pfm_unbind_threads(struct pfm_cpu *cpu)
{
	struct pfm_merge *merge = cpu->merge;

	for (unsigned int n = merge->nr_members; n--;) {
		if (!merge->members[n]->task)
			continue;
		if (merge->resumed)
			pfm_merge_pause(cpu, NULL);
		unbind_nth(cpu, n);
	}
}

void pfm_cpu_unbind_all(struct pfm_cpu *cpu)
{
	pfm_cpu_pause_all(cpu);
	while (cpu->merge)
		unbind_nth(cpu, cpu->merge->nr_members - 1);
	if (cpu->member)
		pfm_unbind_lone(cpu);
}

/*
 * Resume the merged members that are left after a change. If there is only one,
 * it no longer has to pay for company.
 */
void pfm_cpu_simplify(struct pfm_cpu *cpu)
{
	struct pfm_member *member;

	if (!cpu->merge)
		return;
	if (cpu->merge->nr_members > 1) {
		pfm_merge_resume(cpu);
		return;
	}
	member = cpu->merge->members[0];
	pfm_merge_remove(cpu, 0);
	pfm_run_alone(cpu, member);
}

/* Only this CPU can bind such a member, so it needs no lock to look. */
static void bind_if_unbound(struct pfm_cpu *cpu, struct pfm_member *member)
{
	if (READ_ONCE(member->cpu) >= 0)
		return;
	if (cpu->signatures)
		pfm_bind_merged(cpu, member);
	else
		pfm_bind_lone(cpu, member);
}

/*
 * Bind the members of this CPU, and of the task that is running on it, without
 * waiting for a switch. Interrupts are off. The argument makes this fit for a
 * cross-call.
 */
void pfm_bind_current(void *unused)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();
	struct pfm_member *member;

	if (cpu->claimed && (cpu->guest || pfm_arch_may_run_guest(current)) &&
	    pfm_cpu_follow_guest(cpu, current))
		pfm_cpu_resume_all(cpu);
	hlist_for_each_entry_rcu(member, &cpu->system_members, node,
				 rcu_read_lock_any_held())
		bind_if_unbound(cpu, member);
	pfm_for_each_member(member, current)
		bind_if_unbound(cpu, member);
	if (cpu->merge)
		pfm_merge_resume(cpu);
	pfm_cpu_leave(cpu);
}
