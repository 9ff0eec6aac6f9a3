/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Running several members on one CPU at once. The caller of each function that
 * takes a CPU is between pfm_cpu_enter() and pfm_cpu_leave(), or is the NMI.
 */
#ifndef _PFM_CPU_MERGE_H
#define _PFM_CPU_MERGE_H

#include "cpu/placement.h"
#include "cpu/state.h"
#include "cpu/turns.h"

/**
 * struct pfm_plan - the merged program, and what it was made for
 * @generation: equals the CPU's for as long as the registers hold the program
 * @obstacles: the CPU's, at the time
 * @turn: the number of the turn
 * @contended: true if a member had to wait
 * @takes_turns: true if it might not have to in another turn
 * @outdated: true if a member has left or been halted, and that makes a
 *	difference to others
 * @abandoned: true if it has events that need the capability, of a member that
 *	has left
 * @strict: the counters whose interrupts count towards the stricter of the
 *	limits in cpu/interrupt.c. Bit PFM_NO_COUNTER stands for the units
 * @program: the program. It has the core's counters, and no unit
 * @pmcs: the memory for its PMCs
 * @placement: where its events are
 * @users: the users of the members that take turns
 * @takers: the indices of those members
 * @order: the order of that list in this turn
 */
struct pfm_plan {
	u64 generation;
	unsigned long obstacles;
	u32 turn;
	bool contended;
	bool takes_turns;
	bool outdated;
	bool abandoned;
	unsigned long strict;
	struct pfm_program program;
	u64 pmcs[PFM_MAX_CORE_PMCS];

	struct pfm_placement placement;
	kuid_t users[PFM_MAX_BOUND];
	u8 takers[PFM_MAX_BOUND];
	u8 order[PFM_MAX_BOUND];
};

/**
 * struct pfm_merge - the members of a CPU that has no lone one
 * @nr_members: their number
 * @resumed: true while any of them counts or waits, and false in a pause
 * @running: true while the core's counters run
 * @overflowed: is set whenever an overflow has been acted on
 * @loaded: the counters that have a period, and whose value cpu->start has
 * @sampled: those whose period is a member's, and not simply the longest
 * @events: how far each counter had advanced at the last pause
 * @members: in the order of their ranks. Those with priority go by their loads,
 *	and those that take turns by their users
 * @plan: what the registers are to do
 */
struct pfm_merge {
	unsigned int nr_members;
	bool resumed;
	bool running;
	bool overflowed;
	unsigned long loaded;
	unsigned long sampled;
	u64 events[PFM_MAX_CORE_COUNTERS];
	struct pfm_member *members[PFM_MAX_BOUND];
	struct pfm_plan plan;
};

#define pfm_for_each_of(member, array, count)                              \
	for (struct pfm_member *const *at = (array), *const *end =         \
							     at + (count); \
	     at < end && ((member) = *at, true); at++)

/* Set @member to each of the merged members in turn. */
#define pfm_for_each_merged(member, merge) \
	pfm_for_each_of(member, (merge)->members, (merge)->nr_members)

/* Set @member to each member that is bound to @cpu, be it lone or merged. */
#define pfm_for_each_bound(member, cpu)                                        \
	pfm_for_each_of(member,                                                \
			(cpu)->merge ? (cpu)->merge->members : &(cpu)->member, \
			(cpu)->merge ? (cpu)->merge->nr_members :              \
				       !!(cpu)->member)

int pfm_merge_init(void);
void pfm_merge_exit(void);

void pfm_merge_begin(struct pfm_cpu *cpu);
void pfm_merge_add(struct pfm_cpu *cpu, struct pfm_member *member);
void pfm_merge_dismiss(struct pfm_cpu *cpu, struct pfm_member *member);

void pfm_merge_pause(struct pfm_cpu *cpu, struct pt_regs *regs);
void pfm_merge_collect(struct pfm_cpu *cpu);
void pfm_merge_stop_member(struct pfm_cpu *cpu, struct pfm_member *member);
void pfm_merge_stop(struct pfm_cpu *cpu);
void pfm_merge_resume(struct pfm_cpu *cpu);

/* Return true if a pause and a resume do nothing for a member but to count. */
static inline bool pfm_only_counts(const struct pfm_member *member)
{
	const struct pfm_set *set = member->set;

	return !(set->sampled || member->program->units || set->timeout ||
		 member->fast_page);
}

/* Return true if a member can leave without pfm_merge_dismiss(). */
static inline bool pfm_merge_may_slip_out(const struct pfm_merge *merge,
					  const struct pfm_member *member)
{
	return merge->nr_members > 1 && !merge->plan.contended &&
	       pfm_only_counts(member);
}

/*
 * Bring every merged member's tally up to date, and let them go on, in the next
 * set or turn if that is due.
 */
static inline void pfm_merge_refresh(struct pfm_cpu *cpu)
{
	pfm_merge_pause(cpu, NULL);
	pfm_merge_resume(cpu);
}

#endif /* _PFM_CPU_MERGE_H */
