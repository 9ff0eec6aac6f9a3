/* SPDX-License-Identifier: MIT */
/* Working out the events of a set from the values of its PMCs. */
#ifndef WHO_DECODE_H
#define WHO_DECODE_H

#include <perfmon/perfmon.h>

#include "util/base.h"

/**
 * struct held_event - an event that a context counts
 * @name: its name, from name_event() or name_ibs_event()
 * @set: the id of its set
 * @sampled: its counter has a period
 */
struct held_event {
	const char *name;
	unsigned int set;
	bool sampled;
};

/**
 * struct held_events - the events of a context, which start zeroed
 * @list: the events, set by set. In each set, IBS or fixed counters come first
 * @count: the length of @list
 * @branch_stack: a set records the last branches
 * @uncore_match: a set filters the uncore's events by address or opcode
 */
struct held_events {
	struct held_event *list;
	size_t count;
	bool branch_stack;
	bool uncore_match;
};

/**
 * decode_set() - append the events of one set
 * @events: those of the context's earlier sets
 * @set: the module's description of the set
 */
void decode_set(struct held_events *events, const struct pfarg_holder *set);

#endif /* WHO_DECODE_H */
