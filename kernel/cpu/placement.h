/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Giving the core's counters to several sets at once. This is pure logic: it
 * touches no register, and knows no member.
 */
#ifndef _PFM_CPU_PLACEMENT_H
#define _PFM_CPU_PLACEMENT_H

#include "pmu.h"

/**
 * struct pfm_demand - what one set asks for
 * @counters: the core's counters that the set runs, by its own numbers
 * @sampled: those of them that have a period, and so may overflow
 * @unshared: those that a unit drives, and that can serve no other set
 * @paired: those whose events need a partner too. None of them is @unshared
 * @units: the units that the set needs to itself
 * @events: the event of each of @counters
 */
struct pfm_demand {
	unsigned long counters;
	unsigned long sampled;
	unsigned long unshared;
	unsigned long paired;
	unsigned long units;
	const struct pfm_event *events;
};

/**
 * struct pfm_slot - an event that has been given a counter
 * @event: the event, and the counters that all who count it here allow
 * @counter: the one of those that it has for now
 * @sampled: true if one of its sets samples it
 * @unshared: true if a unit drives it
 *
 * A slot keeps its number, while a later set may move it to another counter.
 */
struct pfm_slot {
	struct pfm_event event;
	u8 counter;
	bool sampled;
	bool unshared;
};

/**
 * struct pfm_placement - the sets that have been placed so far
 * @usable: the counters that may be given out, less those that pairs have
 * @free: those of them that no slot has
 * @units: the units that have an owner
 * @nr_slots: the number of slots
 * @slot_on: for each counter that is given out, the number of its slot
 * @slots: the slots
 * @saved: what they were before the last set came, in case that does not fit
 */
struct pfm_placement {
	unsigned long usable;
	unsigned long free;
	unsigned long units;
	unsigned int nr_slots;
	u8 slot_on[PFM_MAX_CORE_COUNTERS];
	struct pfm_slot slots[PFM_MAX_CORE_COUNTERS];
	struct pfm_slot saved[PFM_MAX_CORE_COUNTERS];
};

static inline void pfm_placement_init(struct pfm_placement *placement,
				      unsigned long usable)
{
	placement->usable = usable;
	placement->free = usable;
	placement->units = 0;
	placement->nr_slots = 0;
}

bool pfm_place(struct pfm_placement *placement, const struct pfm_demand *demand,
	       u8 *slot_of);
unsigned long pfm_place_apart(struct pfm_placement *placement,
			      const struct pfm_demand *demand, u32 turn,
			      u8 *slot_of);
bool pfm_find_placed(const struct pfm_placement *placement,
		     const struct pfm_demand *demand, u8 *counter_of);

#endif /* _PFM_CPU_PLACEMENT_H */
