/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A member on a hybrid processor. It runs its set's program for the kind of
 * core that it is bound to, and counts in the same tally on all of them.
 *
 * The tally also has a table, by_kind, that splits its counts and times by the
 * kind. That has a column for each kind, and the rows below. A group's set has
 * a table of totals in the same shape.
 */
#ifndef _PFM_CPU_KINDS_H
#define _PFM_CPU_KINDS_H

#include "cpu/member.h"

#define PFM_ROW_DURATION	0
#define PFM_ROW_WAITED		1
#define PFM_ROW_EVENTS(counter) (2 + 2 * (counter))
#define PFM_ROW_APART(counter)	(3 + 2 * (counter))

/* Return the bytes in a table for this many counters, or 0 if none is needed. */
static inline size_t pfm_by_kind_size(unsigned int nr_counters)
{
	if (!pfm_is_hybrid())
		return 0;
	return PFM_ROW_EVENTS(nr_counters) * pfm_pmu.nr_kinds * sizeof(u64);
}

/* Return true if a program names a counter that its kind of core lacks. */
static __always_inline bool pfm_outgrows_kind(const struct pfm_program *program)
{
	return pfm_is_hybrid() &&
	       program->counters & ~pfm_pmu.kinds[program->kind].counters;
}

/* Note that a member has got all the counters that its program asks for. */
static __always_inline void pfm_note_counting(struct pfm_member *member)
{
	member->shut_out = false;
	if (pfm_is_hybrid() && member->program->partial) {
		member->shut_out = true;
		pfm_limit_applied(&member->common->limits, PFM_LIMIT_KIND);
	}
}

/* These are only for hybrids. The caller is the owner of any member. */
void pfm_kind_enter(struct pfm_member *member, unsigned int kind);
bool pfm_kind_may_read(const struct pfm_program *program, const u8 *map);
void pfm_kind_add(struct pfm_member *member, unsigned int row, u64 amount);
u64 pfm_kind_get(struct pfm_member *member, const struct pfm_set *set,
		 unsigned int row, unsigned int kind);
u64 pfm_kind_time_without(struct pfm_member *member, const struct pfm_set *set,
			  unsigned int counter);
void pfm_kind_zero_events(struct pfm_member *member, struct pfm_set *set,
			  unsigned int counter);
void pfm_kind_zero_times(struct pfm_member *member, struct pfm_set *set);

static inline void pfm_kind_add_events(struct pfm_member *member,
				       unsigned int counter, u64 events)
{
	pfm_kind_add(member, PFM_ROW_EVENTS(counter), events);
}

#endif /* _PFM_CPU_KINDS_H */
