/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The two steps between a 64-bit count and its narrow hardware counter. Both
 * act on the member that is bound to a CPU, and serve the core's counters and
 * the units' alike.
 */
#ifndef _PFM_CPU_TALLY_H
#define _PFM_CPU_TALLY_H

#include <linux/overflow.h>

#include "cpu/state.h"

/*
 * Add the events by which counter @i has advanced. The carry out of that sum is
 * an overflow. @tally and @in_group are the member's, which a loop need load
 * only once.
 */
static __always_inline void pfm_add_events(struct pfm_cpu *cpu,
					   struct pfm_tally *tally,
					   bool in_group, unsigned long i,
					   u64 events)
{
	struct pfm_count *count = &tally->counts[i];

	if (unlikely(check_add_overflow(count->value, events, &count->value)))
		cpu->overflowed |= BIT(i) & ~cpu->set->program.silent;
	if (in_group) {
		count->events += events;
		atomic64_add(events, &cpu->set->attrs[i].total);
	}
}

/* Return the number of events after which counter @i is to interrupt. */
static __always_inline u64 pfm_next_period(struct pfm_cpu *cpu, unsigned int i)
{
	struct pfm_member *member = cpu->member;
	u64 max = pfm_pmu.counters[i].max_period;
	u64 left = -member->tally->counts[i].value;

	if (!left || left >= max || member->set->program.silent & BIT(i))
		return max;
	if (unlikely(pfm_cpu_is_throttled(cpu))) {
		pfm_limit_applied(&member->common->limits, PFM_LIMIT_RATE);
		return max;
	}
	return round_up(max_t(u64, left, pfm_pmu.min_period),
			pfm_pmu.period_step);
}

#endif /* _PFM_CPU_TALLY_H */
