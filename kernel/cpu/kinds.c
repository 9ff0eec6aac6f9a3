// SPDX-License-Identifier: GPL-2.0-only
/* Following a member between kinds of core, and what it counts on each. */
#include "cpu/kinds.h"

/* Have a member that has just been bound run the program of another kind. */
void pfm_kind_enter(struct pfm_member *member, unsigned int kind)
{
	const struct pfm_program *program = &member->set->programs[kind];

	member->gaps += program->partial;
	member->kind = kind;
	member->program = program;
}

/*
 * Return true if RDPMC is safe for all of a running program's counters, which
 * are where @map says unless that is NULL. A thread can move just before its
 * RDPMC, and would get SIGSEGV if the new core lacked that counter.
 */
bool pfm_kind_may_read(const struct pfm_program *program, const u8 *map)
{
	unsigned int i;

	pfm_for_each_bit(i, program->counters)
		if (!(pfm_pmu.common_counters & BIT(map ? map[i] : i)))
			return false;
	return true;
}

static unsigned int cell(unsigned int row, unsigned int kind)
{
	return row * pfm_pmu.nr_kinds + kind;
}

/* Add to one row of a bound member's table, for its set and its kind. */
void pfm_kind_add(struct pfm_member *member, unsigned int row, u64 amount)
{
	unsigned int n = cell(row, member->kind);

	member->tally->by_kind[n] += amount;
	if (pfm_in_group(member))
		atomic64_add(amount, &member->set->total_by_kind[n]);
}

/* Return one cell of a member's table, or of all members' if that is NULL. */
u64 pfm_kind_get(struct pfm_member *member, const struct pfm_set *set,
		 unsigned int row, unsigned int kind)
{
	unsigned int n = cell(row, kind);

	return pfm_tally_of(member, set)->by_kind[n] +
	       (member ? 0 : atomic64_read(&set->total_by_kind[n]));
}

/*
 * Return in the same way for how long @set has run on the kinds that lack a
 * counter's event. That is 0 if none has an event for it.
 */
u64 pfm_kind_time_without(struct pfm_member *member, const struct pfm_set *set,
			  unsigned int counter)
{
	u64 time = 0;

	if (!(pfm_set_running(set) & BIT(counter)))
		return 0;
	pfm_for_each_kind(kind)
		if (!pfm_set_runs_on(set, counter, kind))
			time += pfm_kind_get(member, set, PFM_ROW_DURATION,
					     kind);
	return time;
}

/*
 * Zero a row of a member's table. If @member is NULL, zero that row of the
 * set's own table and of the totals.
 */
static void zero_row(struct pfm_member *member, struct pfm_set *set,
		     unsigned int row)
{
	pfm_for_each_kind(kind) {
		pfm_tally_of(member, set)->by_kind[cell(row, kind)] = 0;
		if (!member)
			atomic64_set(&set->total_by_kind[cell(row, kind)], 0);
	}
}

/*
 * Zero a counter's events in a group's member, and take them off the totals. If
 * @member is NULL, zero those of the context as a whole.
 */
void pfm_kind_zero_events(struct pfm_member *member, struct pfm_set *set,
			  unsigned int counter)
{
	unsigned int row = PFM_ROW_EVENTS(counter);

	pfm_for_each_kind(kind)
		if (member)
			pfm_subtract_from_total(
				&set->total_by_kind[cell(row, kind)],
				pfm_kind_get(member, set, row, kind));
	zero_row(member, set, row);
}

/* Zero the times in the same way, but take nothing off the totals. */
void pfm_kind_zero_times(struct pfm_member *member, struct pfm_set *set)
{
	unsigned int count = member ? member->common->tally_counters :
				      pfm_pmu.nr_counters;

	zero_row(member, set, PFM_ROW_DURATION);
	zero_row(member, set, PFM_ROW_WAITED);
	for (unsigned int i = 0; i < count; i++)
		zero_row(member, set, PFM_ROW_APART(i));
}
