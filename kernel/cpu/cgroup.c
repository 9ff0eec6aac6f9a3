// SPDX-License-Identifier: GPL-2.0-only
/*
 * A member that has a cgroup stays bound to its CPU, and has PFM_HALT_OUTSIDE
 * while the current task is not in that cgroup or below it. It then holds no
 * counter, like one that is stopped. That can change at a switch, and when a
 * task is moved.
 */
#include <linux/cgroup.h>
#include <linux/smp.h>

#include "cpu/cgroup.h"
#include "cpu/counters.h"
#include "cpu/interrupt.h"
#include "cpu/merge.h"
#include "cpu/software.h"

static DEFINE_PER_CPU(call_single_data_t, move_calls);

/* Return true if a member's PFM_HALT_OUTSIDE is wrong for @task. */
static bool is_outdated(const struct pfm_member *member,
			struct task_struct *task)
{
	struct cgroup *cgroup = member->common->cgroup;

	return cgroup && task_under_cgroup_hierarchy(task, cgroup) ==
				 test_bit(PFM_HALT_OUTSIDE, &member->halts);
}

/* Get an unbound member of this CPU ready for the current task. */
void pfm_cgroup_prepare_bind(struct pfm_member *member)
{
	raw_spin_lock(&member->lock);
	if (is_outdated(member, current))
		__change_bit(PFM_HALT_OUTSIDE, &member->halts);
	raw_spin_unlock(&member->lock);
}

/* Halt or release the bound members for @task. The caller has to resume them. */
static void follow_task(struct pfm_cpu *cpu, struct task_struct *task)
{
	struct pfm_member *member;

	pfm_for_each_bound(member, cpu) {
		if (!is_outdated(member, task))
			continue;
		if (cpu->merge) {
			pfm_merge_pause(cpu, NULL);
			pfm_merge_stop_member(cpu, member);
		} else {
			pfm_cpu_pause(cpu, NULL);
		}
		__change_bit(PFM_HALT_OUTSIDE, &member->halts);
	}
}

/*
 * This probe on sched_switch runs after the software events have been credited,
 * and before pfm_on_switch(). That resumes the members once those of @prev have
 * gone, which might otherwise compete for the counters.
 */
void pfm_cgroup_on_switch(void *data, bool preempt, struct task_struct *prev,
			  struct task_struct *next, unsigned int prev_state)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();

	follow_task(cpu, next);
	pfm_cpu_leave(cpu);
}

static void follow_move(void *unused)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();

	pfm_software_credit(cpu);
	follow_task(cpu, current);
	pfm_cpu_resume_all(cpu);
	pfm_cpu_leave(cpu);
}

static bool has_cgroup_member(unsigned int n)
{
	const struct pfm_member *member;

	hlist_for_each_entry_rcu(member, &per_cpu(pfm_cpus, n).system_members,
				 node, rcu_read_lock_any_held())
		if (READ_ONCE(member->common->cgroup))
			return true;
	return false;
}

/*
 * This is the probe on cgroup_attach_task, which comes after the move. It runs
 * with interrupts off, and so cannot wait for the other CPUs. If one still has
 * an earlier call pending, that will see this move too.
 */
void pfm_cgroup_on_move(void *data, struct cgroup *cgroup, const char *path,
			struct task_struct *task, bool whole_process)
{
	unsigned int n;

	/* A member that the search misses is bound later, and sees the move. */
	smp_mb();
	for_each_online_cpu(n)
		if (has_cgroup_member(n))
			smp_call_function_single_async(n,
						       &per_cpu(move_calls, n));
}

void __init pfm_cgroup_init(void)
{
	unsigned int n;

	for_each_possible_cpu(n)
		INIT_CSD(&per_cpu(move_calls, n), follow_move, NULL);
}

/*
 * Wait for the last calls, after the probe has gone. A CPU answers a call that
 * is waited for ahead of the others, but in the same interrupt.
 */
void pfm_cgroup_exit(void)
{
	kick_all_cpus_sync();
	synchronize_rcu();
}
