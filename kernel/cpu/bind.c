// SPDX-License-Identifier: GPL-2.0-only
/*
 * A thread's members are bound to a CPU from when the thread is switched in
 * until it is switched out. A system-wide context's member stays bound for as
 * long as its CPU is up.
 */
#include "cpu/bind.h"
#include "cpu/cgroup.h"
#include "cpu/handover.h"
#include "cpu/interrupt.h"
#include "cpu/lookup.h"
#include "cpu/plan.h"
#include "cpu/software.h"

/**
 * pfm_bind_thread() - bind a thread's members beside any others
 * @cpu: this CPU. The caller has to resume its members, if they are paused
 * @task: the thread, which is being switched to
 * @member: its first member
 */
void pfm_bind_thread(struct pfm_cpu *cpu, struct task_struct *task,
		     struct pfm_member *member)
{
	bool collected = false;

	for (; member; member = pfm_next_member(member, task)) {
		if (!pfm_take_member(cpu, member, cpu->signatures))
			continue;
		if (!pfm_plan_serves(cpu, member))
			pfm_merge_begin(cpu);
		else if (!collected)
			pfm_merge_collect(cpu);
		collected = true;
		pfm_merge_add(cpu, member);
	}
}

/* Take out the @n-th merged member. After the last, the CPU has none. */
static __always_inline void take_out(struct pfm_cpu *cpu, unsigned int n)
{
	struct pfm_merge *merge = cpu->merge;

	for (merge->nr_members--; n < merge->nr_members; n++)
		merge->members[n] = merge->members[n + 1];
	if (!merge->nr_members)
		cpu->merge = NULL;
}

static __always_inline void unbind_nth(struct pfm_cpu *cpu, unsigned int n)
{
	struct pfm_merge *merge = cpu->merge;
	struct pfm_member *member = merge->members[n], *other;
	unsigned long others = 0;

	take_out(cpu, n);
	pfm_for_each_merged(other, merge)
		others |= other->common->signature;
	pfm_let_go(cpu, member, others);
}

/* Unbind a merged member for good. The caller has to resume the rest. */
void pfm_unbind_merged(struct pfm_cpu *cpu, struct pfm_member *member)
{
	unsigned int n = 0;

	while (cpu->merge->members[n] != member)
		n++;
	pfm_merge_dismiss(cpu, member);
	cpu->merge->plan.outdated = true;
	unbind_nth(cpu, n);
}

/*
 * Unbind those merged members that belong to a thread. The caller has to resume
 * the rest, if they are paused.
 */
void pfm_unbind_thread(struct pfm_cpu *cpu)
{
	struct pfm_merge *merge = cpu->merge;
	bool collected = false;

	for (unsigned int n = merge->nr_members; n--;) {
		struct pfm_member *member = merge->members[n];

		if (!member->task)
			continue;
		if (hlist_empty(&cpu->system_members) ||
		    !pfm_merge_may_slip_out(merge, member))
			pfm_merge_dismiss(cpu, member);
		else if (!collected)
			pfm_merge_collect(cpu);
		collected = true;
		merge->plan.abandoned |= member->set->privileged;
		unbind_nth(cpu, n);
	}
}

void pfm_cpu_unbind_all(struct pfm_cpu *cpu)
{
	if (cpu->signatures)
		pfm_software_credit(cpu);
	while (cpu->merge)
		pfm_unbind_merged(cpu, cpu->merge->members[0]);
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
	pfm_merge_dismiss(cpu, member);
	take_out(cpu, 0);
	pfm_run_alone(cpu, member);
}

/* Only this CPU can bind such a member, so it needs no lock to look. */
static void bind_if_unbound(struct pfm_cpu *cpu, struct pfm_member *member)
{
	if (READ_ONCE(member->cpu) >= 0)
		return;
	if (member->software)
		pfm_software_credit(cpu);
	if (member->common->cgroup)
		pfm_cgroup_prepare_bind(member);
	if (!cpu->signatures) {
		pfm_bind_lone(cpu, member);
	} else if (pfm_take_member(cpu, member, cpu->signatures)) {
		pfm_merge_begin(cpu);
		pfm_merge_add(cpu, member);
	}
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

/*
 * Unbind the caller's merged members, as if it had been switched out. It has
 * interrupts on.
 */
void pfm_unbind_caller(void)
{
	struct pfm_cpu *cpu;

	local_irq_disable();
	cpu = pfm_cpu_enter();
	if (cpu->merge) {
		pfm_software_credit(cpu);
		pfm_unbind_thread(cpu);
	}
	if (cpu->merge)
		pfm_merge_resume(cpu);
	pfm_cpu_leave(cpu);
	local_irq_enable();
}
