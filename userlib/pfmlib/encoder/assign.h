/* SPDX-License-Identifier: MIT */
/* Matching events with the counters that can count them. */
#ifndef PFMLIB_ASSIGN_H
#define PFMLIB_ASSIGN_H

#include "request.h"

/**
 * struct pfmlib_shortage - why no assignment exists
 * @events: bit n is set if event n is one of those that compete
 * @counters: the PMDs that those events can use. Unless one of them takes a
 *	pair, those are fewer than the events
 */
struct pfmlib_shortage {
	uint32_t events;
	uint64_t counters;
};

/* Returns the PMDs that an event may take, a pair's second included. */
static inline uint64_t pfmlib_reach(const struct pfmlib_hw_event *hw)
{
	return hw->traits & PFM_TRAIT_PAIR ? hw->counters | hw->counters << 1 :
					     hw->counters;
}

#pragma GCC visibility push(hidden)

/**
 * pfmlib_assign() - give each event a counter, or a pair, of its own
 * @hw_events: the events, each of which receives its pmd
 * @count: how many there are
 * @usable: the PMDs to choose from
 * @shortage: receives the cause of a failure
 *
 * Return: true if any assignment exists.
 */
bool pfmlib_assign(struct pfmlib_hw_event *hw_events, unsigned int count,
		   uint64_t usable, struct pfmlib_shortage *shortage);

#pragma GCC visibility pop

#endif /* PFMLIB_ASSIGN_H */
