// SPDX-License-Identifier: GPL-2.0-only
/*
 * An obstacle keeps a member from counting although it wants to. The member
 * stays bound, and whoever removes the obstacle resumes it. Its context is told
 * of what it has missed.
 */
#include "cpu/obstacles.h"
#include "cpu/state.h"

/* Note that @member misses events from now until its set is next loaded. */
static void shut_out(struct pfm_member *member)
{
	member->shut_out = true;
	member->programmed = false;
	member->gaps++;
}

/* A member that shares can do without the very counters that it has named. */
static bool lacks_counters(const struct pfm_cpu *cpu,
			   const struct pfm_member *member)
{
	return cpu->obstacles & BIT(PFM_OBSTACLE_TAKEN) ||
	       (!pfm_shares(member->common) &&
		cpu->firmware & pfm_occupied(member->program));
}

/*
 * A guest's events are those of its CPU, but are not those of the thread that
 * runs it. A sample would be put down to that thread, so only plain counting
 * for a whole CPU goes on, unless the set has its own way to deal with guests.
 */
static bool may_count_in_guest(const struct pfm_member *member)
{
	const struct pfm_set *set = member->set;

	if (member->program->units & pfm_pmu.host_only_units)
		return false;
	return member->program->guest_aware ||
	       (!member->task && !member->common->buffer && !set->notify);
}

/* Return true if a bound member's set may start in spite of the obstacles. */
bool pfm_cpu_may_count(struct pfm_cpu *cpu, struct pfm_member *member)
{
	struct pfm_limits *limits = &member->common->limits;

	if (cpu->obstacles & BIT(PFM_OBSTACLE_SWITCH))
		return false;
	if (cpu->obstacles & BIT(PFM_OBSTACLE_GUEST) &&
	    !may_count_in_guest(member)) {
		pfm_limit_applied(limits, PFM_LIMIT_GUEST);
		/* A thread has no user-mode events of its own in that call. */
		if (!member->task || member->set->privileged)
			shut_out(member);
		return false;
	}
	if (lacks_counters(cpu, member)) {
		pfm_limit_applied(limits, PFM_LIMIT_TAKEN);
		shut_out(member);
		return false;
	}
	return true;
}
