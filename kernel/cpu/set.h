/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An event set: one way to program the PMU, among which a member takes turns.
 */
#ifndef _PFM_CPU_SET_H
#define _PFM_CPU_SET_H

#include "base/counts.h"
#include "pmu.h"

struct pfm_member;

/**
 * struct pfm_set - one event set of a context, which all its members share
 * @id: the number by which users know it
 * @index: its place in the context's array of sets. The load fills this in
 * @flags: its PFM_SETFL_*
 * @next: the set that follows it in the rotation. The load fills this in
 * @timeout: the nanoseconds after which a member leaves it, or 0 for never.
 *	Without PFM_SETFL_TIME_SWITCH the member stays, and only has its paces
 *	reviewed
 * @used: the counters that were written or named in a bitmap. Only these can be
 *	read
 * @notify: the counters that have PFM_REGFL_OVFL_NOTIFY
 * @random: the counters that have PFM_REGFL_RANDOM
 * @paced: the counters whose samples cpu/pace.c places
 * @sampled: the counters that have ever been given a period. No other can
 *	overflow
 * @privileged: true if the value of any PMC needs the capability. Only then may
 *	the set's samples show the kernel
 * @privileged_pmcs: a bitmap of those PMCs
 * @pmd_bitmaps: the memory for every counter's bitmaps in @attrs
 * @tally: holds the values that were written. A member outside a group counts
 *	in this tally itself, so that its counts outlast the load. A group's
 *	members count in copies of it
 * @total_runs: in a group, the sum of all members' runs
 * @total_duration: in a group, the sum of all members' durations
 * @total_waited: in a group, the sum of the times that they have waited
 * @total_apart: in a separable group, the sums of the times that each of the
 *	core's counters has counted apart from the set
 * @events: in a sharing context, the event of each of the core's counters that
 *	runs. Otherwise it is NULL
 * @program: what the hardware is to do
 * @attrs: one for each counter
 */
struct pfm_set {
	u16 id;
	u16 index;
	u32 flags;
	struct pfm_set *next;
	u64 timeout;
	unsigned long used;
	unsigned long notify;
	unsigned long random;
	unsigned long paced;
	unsigned long sampled;
	bool privileged;
	unsigned long *privileged_pmcs;
	unsigned long *pmd_bitmaps;
	struct pfm_tally *tally;
	atomic64_t total_runs;
	atomic64_t total_duration;
	atomic64_t total_waited;
	atomic64_t *total_apart;
	struct pfm_event *events;
	struct pfm_program program;
	struct pfm_attr attrs[];
};

void pfm_set_enter(struct pfm_member *member, struct pfm_set *set);
void pfm_set_time_out(struct pfm_member *member);

/* The bytes that a tally's @apart, or a set's @total_apart, points to. */
#define PFM_APART_SIZE (PFM_MAX_CORE_COUNTERS * sizeof(u64))

static inline void pfm_zero_times(struct pfm_tally *tally)
{
	tally->duration = 0;
	tally->waited = 0;
	if (tally->apart)
		memset(tally->apart, 0, PFM_APART_SIZE);
}

static inline void pfm_zero_total_times(struct pfm_set *set)
{
	atomic64_set(&set->total_duration, 0);
	atomic64_set(&set->total_waited, 0);
	for (int i = 0; set->total_apart && i < PFM_MAX_CORE_COUNTERS; i++)
		atomic64_set(&set->total_apart[i], 0);
}

/* Return the bitmap of the PMDs that are reset along with a counter. */
static inline unsigned long *pfm_reset_pmds(const struct pfm_attr *attr)
{
	return attr->bitmaps + BITS_TO_LONGS(pfm_pmu.nr_pmds);
}

/*
 * Return the counters that run in @set, whether the core or a unit drives them.
 */
static inline unsigned long pfm_set_running(const struct pfm_set *set)
{
	return set->program.counters | set->program.unit_counters;
}

/* Return those of them that belong to the core. */
static inline unsigned long pfm_set_core_counters(const struct pfm_set *set)
{
	return pfm_set_running(set) & pfm_pmu.core_counters;
}

#endif /* _PFM_CPU_SET_H */
