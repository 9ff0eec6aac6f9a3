/* SPDX-License-Identifier: GPL-2.0-only */
/* Making one program for a CPU out of the sets of its merged members. */
#ifndef _PFM_CPU_PLAN_H
#define _PFM_CPU_PLAN_H

#include "cpu/merge.h"
#include "cpu/tally.h"

void pfm_make_plan(struct pfm_cpu *cpu);
bool pfm_plan_adopt(struct pfm_cpu *cpu, struct pfm_member *member);

/* Return true if the running program has all that an arriving member needs. */
static inline bool pfm_plan_serves(struct pfm_cpu *cpu,
				   struct pfm_member *member)
{
	if (!cpu->merge || !cpu->merge->running || pfm_halts(member) ||
	    !pfm_only_counts(member))
		return false;
	return (member->generation == ~cpu->generation && member->programmed) ||
	       pfm_plan_adopt(cpu, member);
}

/* A member that is only barred wants to count too, and so waits. */
static inline bool pfm_wants_counters(const struct pfm_member *member)
{
	return !(pfm_halts(member) & ~BIT(PFM_HALT_BARRED));
}

/* The timer may fire a little early by this clock, hence the slack. */
static inline u32 pfm_turn_at(u64 now)
{
	return (now + PFM_TIMEOUT_SLACK) >> PFM_TURN_SHIFT;
}

/* Return the nanoseconds from @now until a plan's turn is over. */
static inline u64 pfm_turn_left(const struct pfm_plan *plan, u64 now)
{
	if (pfm_turn_at(now) != plan->turn)
		return 0;
	return round_up(now + PFM_TIMEOUT_SLACK + 1, BIT_ULL(PFM_TURN_SHIFT)) -
	       now;
}

#endif /* _PFM_CPU_PLAN_H */
