// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each counter has two reset values. The short one follows an overflow after
 * which the member counts on at once. The long one follows an overflow that
 * masked it, and can allow for the disturbance that the user's handler causes.
 * The caller of either reset is the member's owner, and the member is not
 * counting.
 */
#include <linux/math64.h>

#include "cpu/reset.h"
#include "cpu/state.h"

static u64 random_bits(void)
{
	struct rnd_state *state = &this_cpu_ptr(&pfm_cpus)->random;

	return (u64)prandom_u32_state(state) << 32 | prandom_u32_state(state);
}

/*
 * A whole @period or more has passed since the overflow, so further overflows
 * have gone unseen. Report those as missed, and return the @events that are
 * left over.
 */
static noinline u64 skip_periods(struct pfm_limits *limits, u64 events,
				 u64 period)
{
	atomic64_add(div64_u64_rem(events, period, &events), &limits->missed);
	pfm_limit_applied(limits, PFM_LIMIT_PERIOD);
	return events;
}

/*
 * Zero the records among a counter's reg_reset_pmds, and return the counters
 * among them.
 */
static noinline unsigned long reset_others(struct pfm_tally *tally,
					   const struct pfm_attr *attr)
{
	unsigned long counters = 0;
	unsigned int n;

	for_each_set_bit(n, pfm_reset_pmds(attr), pfm_pmu.nr_pmds) {
		unsigned int i = pfm_pmu.counter_of[n];

		if (i == PFM_NO_COUNTER)
			tally->records[pfm_pmu.pmds[n].record] = 0;
		else
			counters |= BIT(i);
	}
	return counters;
}

/*
 * A counter that has overflowed holds the events that came after its overflow.
 * Those count towards its next period. A counter that is only reset along with
 * another starts afresh.
 */
static __always_inline void reset(struct pfm_member *member,
				  unsigned long overflowed, bool is_long)
{
	struct pfm_set *set = member->set;
	unsigned long counters = overflowed;
	unsigned int i;

	pfm_for_each_bit(i, overflowed)
		if (set->attrs[i].nr_reset_pmds)
			counters |= reset_others(member->tally, &set->attrs[i]);

	pfm_for_each_bit(i, counters) {
		struct pfm_count *count = &member->tally->counts[i];
		struct pfm_attr *attr = &set->attrs[i];
		u64 carried = overflowed & BIT(i) ? count->value : 0;
		u64 value = is_long ? READ_ONCE(attr->long_reset) :
				      READ_ONCE(attr->short_reset);

		if (set->random & BIT(i))
			value -= random_bits() & attr->random_mask;
		if (unlikely(value + carried < value))
			carried = skip_periods(&member->common->limits, carried,
					       -value);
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

/* Reset the counters that have just @overflowed, in the member's set. */
void pfm_reset_short(struct pfm_member *member, unsigned long overflowed)
{
	reset(member, overflowed, false);
}

/* Reset the counters whose overflows masked the member in its set. */
void pfm_reset_long(struct pfm_member *member)
{
	reset(member, member->tally->pending, true);
	member->tally->pending = 0;
}
