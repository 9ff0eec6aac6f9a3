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
 * @privileged_pmcs: a bitmap of those PMCs, for one kind of core after another
 * @pmd_bitmaps: the memory for every counter's bitmaps in @attrs
 * @tally: holds the values that were written. A member outside a group counts
 *	in this tally itself, so that its counts outlast the load. A group's
 *	members count in copies of it
 * @total_runs: in a group, the sum of all members' runs
 * @total_duration: in a group, the sum of all members' durations
 * @total_waited: in a group, the sum of the times that they have waited
 * @total_apart: in a separable group, the sums of the times that each of the
 *	core's counters has counted apart from the set
 * @total_by_kind: in a group, the sums of all members' by_kind, if they have any
 * @events: in a sharing context, the memory for pfm_set_events(); or else NULL
 * @programs: what the hardware is to do, on each kind of core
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
	atomic64_t *total_by_kind;
	struct pfm_event *events;
	struct pfm_program *programs;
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

/*
 * A total stops at 0, because after PFM_OP_RESET_TOTALS a member can have more
 * events than it.
 */
static inline void pfm_subtract_from_total(atomic64_t *total, u64 events)
{
	s64 old = atomic64_read(total);

	while (!atomic64_try_cmpxchg(total, &old,
				     old - min_t(u64, old, events)))
		;
}

/* Return the bitmap of the PMDs that are reset along with a counter. */
static inline unsigned long *pfm_reset_pmds(const struct pfm_attr *attr)
{
	return attr->bitmaps + BITS_TO_LONGS(pfm_pmu.nr_pmds);
}

/* Return true if @set has an event for a counter on this kind of core. */
static inline bool pfm_set_runs_on(const struct pfm_set *set,
				   unsigned int counter, unsigned int kind)
{
	return pfm_running(&set->programs[kind]) & BIT(counter);
}

/* Return the counters that run in @set, on any kind of core. */
static inline unsigned long pfm_set_running(const struct pfm_set *set)
{
	unsigned long running = 0;

	pfm_for_each_kind(kind)
		running |= pfm_running(&set->programs[kind]);
	return running;
}

/*
 * Return the event of each of the core's counters that a sharing context's set
 * runs on one kind of core.
 */
static inline struct pfm_event *pfm_set_events(const struct pfm_set *set,
					       unsigned int kind)
{
	return set->events + kind * PFM_MAX_CORE_COUNTERS;
}

#endif /* _PFM_CPU_SET_H */
