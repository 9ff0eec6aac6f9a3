/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Giving counters their next periods, after they have overflowed.
 *
 * Each counter has two reset values. The short one follows an overflow after
 * which the member counts on at once. The long one follows an overflow that
 * masked it, and can allow for the disturbance that the user's handler causes.
 * The caller of either reset is the member's owner, and the member is not
 * counting.
 */
#ifndef _PFM_CPU_RESET_H
#define _PFM_CPU_RESET_H

#include "cpu/member.h"

u64 pfm_vary_reset(struct pfm_member *member, unsigned int i, u64 value,
		   u64 carried);
u64 pfm_skip_periods(struct pfm_limits *limits, u64 events, u64 period);
unsigned long pfm_reset_others(struct pfm_tally *tally,
			       const struct pfm_attr *attr);
void pfm_reset_long(struct pfm_member *member);

/*
 * Give the counters that have @overflowed their long or their short reset
 * values. Every sample does this, so it is inline.
 *
 * A counter that has overflowed holds the events that came after its overflow.
 * Those count towards its next period. A counter that is only reset along with
 * another starts afresh.
 */
static __always_inline void pfm_reset(struct pfm_member *member,
				      unsigned long overflowed, bool is_long)
{
	struct pfm_set *set = member->set;
	unsigned long counters = overflowed;
	unsigned int i;

	pfm_for_each_bit(i, overflowed)
		if (unlikely(set->attrs[i].nr_reset_pmds))
			counters |=
				pfm_reset_others(member->tally, &set->attrs[i]);

	pfm_for_each_bit(i, counters) {
		struct pfm_count *count = &member->tally->counts[i];
		struct pfm_attr *attr = &set->attrs[i];
		u64 carried = overflowed & BIT(i) ? count->value : 0;
		u64 value = is_long ? READ_ONCE(attr->long_reset) :
				      READ_ONCE(attr->short_reset);

		if (unlikely((set->random | set->paced) & BIT(i)))
			value = pfm_vary_reset(member, i, value, carried);
		if (unlikely(value + carried < value))
			carried = pfm_skip_periods(&member->common->limits,
						   carried, -value);
		count->last_reset = value;
		count->value = value + carried;
		/*
		 * A group's member reads as its events, which a reset does not
		 * change.
		 */
		if (!pfm_in_group(member))
			attr->resets++;
	}
	member->loaded &= ~counters;
}

#endif /* _PFM_CPU_RESET_H */
