/* SPDX-License-Identifier: MIT */
/* Matching events with the counters that can count them. */
#ifndef PFMLIB_ASSIGN_H
#define PFMLIB_ASSIGN_H

#include "request.h"

/**
 * struct pfmlib_shortage - why no assignment exists
 * @events: bit n is set if event n is one of those that compete
 * @counters: the PMDs that those events can use, which are fewer than they are
 */
struct pfmlib_shortage {
	uint32_t events;
	uint64_t counters;
};

#pragma GCC visibility push(hidden)

/**
 * pfmlib_assign() - give each event a counter of its own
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
