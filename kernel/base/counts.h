/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts, and the attributes that say what to do when one overflows. The CPU
 * layer writes these, and samples and fast-read pages are made from them.
 */
#ifndef _PFM_BASE_COUNTS_H
#define _PFM_BASE_COUNTS_H

#include <linux/atomic.h>
#include <linux/limits.h>
#include <linux/types.h>

/**
 * struct pfm_count - where one counter of one set stands, for one member
 * @value: the PMD, all 64 bits of it. It overflows by passing zero
 * @events: in a group, the events that this member has added to the total
 * @last_reset: what @value was last written with or reset to
 * @switch_left: the overflows that remain until the member leaves the set
 */
struct pfm_count {
	u64 value;
	u64 events;
	u64 last_reset;
	u64 switch_left;
};

/**
 * struct pfm_pace - where a paced counter's samples fall. See cpu/pace.c
 * @period: the events in the stretch that has the next sample, which is that
 *	sample's weight. It is 0 if the counter is not paced
 * @phase: how far into the stretch that sample falls, in 65,536ths
 * @interval: the nanoseconds that a stretch should take, or 0 if the period is
 *	fixed
 * @lead: by how many nanoseconds the latest samples have come too early
 * @seen_value: the counter's value when its rate was last looked at
 * @seen_time: for how long it had been counting at that moment
 */
struct pfm_pace {
	u64 period;
	u32 phase;
	u32 interval;
	s64 lead;
	u64 seen_value;
	u64 seen_time;
};

/**
 * struct pfm_tally - everything that one member has measured in one set
 * @runs: how many times the member has entered the set
 * @duration: for how many nanoseconds it has counted there
 * @waited: for how many it has wanted to, while others had the counters
 * @time_left: the nanoseconds that remain until the set times out
 * @pending: the counters that have overflowed, and await their long reset
 * @records: the values of the PMDs that do not count, or NULL if the set uses
 *	none
 * @apart: for each of the core's counters, the part of @waited in which it has
 *	counted all the same. It is NULL unless the context is separable
 * @by_kind: the same counts and times for each kind of core, or NULL unless the
 *	processor is a hybrid. See cpu/kinds.h
 * @paces: one for each counter, or NULL if none is paced
 * @counts: one for each counter
 */
struct pfm_tally {
	u64 runs;
	u64 duration;
	u64 waited;
	u64 time_left;
	unsigned long pending;
	u64 *records;
	u64 *apart;
	u64 *by_kind;
	struct pfm_pace *paces;
	struct pfm_count counts[];
};

/**
 * struct pfm_attr - what all members share about one counter of one set
 * @long_reset: the value that a restart loads
 * @short_reset: the value that is loaded after an overflow that does not mask
 * @random_mask: with PFM_REGFL_RANDOM, the bits by which a reset value varies
 * @switch_count: the number of overflows after which the set is left, or 0
 * @eventid: the user's own name for the event, which ring samples carry
 * @total: in a group, the sum of all members' events
 * @bitmaps: two bitmaps of pfm_pmu.nr_pmds bits, one after the other. The first
 *	has the PMDs whose values go into this counter's samples, and the second
 *	those that are reset along with it
 * @nr_smpl_pmds: the number of bits that are set in the first. If it is 0, that
 *	bitmap is not valid
 * @nr_reset_pmds: the same number for the second
 * @resets: how often the counter's value in the set's own tally has been
 *	replaced
 */
struct pfm_attr {
	u64 long_reset;
	u64 short_reset;
	u64 random_mask;
	u64 switch_count;
	u64 eventid;
	atomic64_t total;
	unsigned long *bitmaps;
	u16 nr_smpl_pmds;
	u16 nr_reset_pmds;
	u32 resets;
};

/* An epoch of 0 tells users that a count misses events, so skip that value. */
static inline u32 pfm_valid_epoch(u32 epoch)
{
	return epoch ?: U32_MAX;
}

#endif /* _PFM_BASE_COUNTS_H */
