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
 * @timeout: the nanoseconds after which a member leaves it, or 0 for never
 * @used: the counters that were written or named in a bitmap. Only these can be
 *	read
 * @notify: the counters that have PFM_REGFL_OVFL_NOTIFY
 * @random: the counters that have PFM_REGFL_RANDOM
 * @privileged: the PMCs whose values need the capability. If there are any, the
 *	set's samples may show the kernel
 * @tally: holds the values that were written. A member outside a group counts
 *	in this tally itself, so that its counts outlast the load. A group's
 *	members count in copies of it
 * @total_runs: in a group, the sum of all members' runs
 * @total_duration: in a group, the sum of all members' durations
 * @program: what the hardware is to do
 * @resets: how often each counter's value in @tally has been replaced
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
	unsigned long privileged;
	struct pfm_tally *tally;
	atomic64_t total_runs;
	atomic64_t total_duration;
	struct pfm_program program;
	u32 resets[16];
	struct pfm_attr attrs[];
};

void pfm_set_enter(struct pfm_member *member, struct pfm_set *set);

/*
 * Return the counters that run in @set, whether the core or a unit drives them.
 */
static inline unsigned long pfm_set_running(const struct pfm_set *set)
{
	return set->program.counters | set->program.unit_counters;
}

#endif /* _PFM_CPU_SET_H */
