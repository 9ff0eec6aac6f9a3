// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sets are placed one after another. A set that has been placed is never turned
 * out, but its events move to other counters if that makes room. So whether a
 * set fits does not depend on which counters the earlier ones happened to take.
 *
 * An event joins a slot that counts the same already. Only one of a slot's sets
 * may sample, because a counter can interrupt at only one point.
 *
 * A pair never moves. It has no need to on the processors that have pairs, where
 * an event may go anywhere unless its set does not share, and so comes first.
 */
#include <linux/hash.h>

#include "cpu/placement.h"

static void put(struct pfm_placement *p, unsigned int slot,
		unsigned int counter)
{
	p->slots[slot].counter = counter;
	p->slot_on[counter] = slot;
}

/*
 * Find a counter for a slot that has none, or change nothing and return false.
 *
 * This is a breadth-first search for a chain of slots, in which each can take
 * the counter of the next, and the last can take a free one. The highest free
 * counter is chosen, because those are the fixed ones, which suit fewest. One
 * that only some kinds of core have is the last resort, since it rules out fast
 * reads.
 */
static bool find_counter(struct pfm_placement *p, unsigned int slot)
{
	u8 queue[PFM_MAX_CORE_COUNTERS], wanted_by[PFM_MAX_CORE_COUNTERS];
	unsigned long unseen = p->usable, options;
	unsigned int head = 0, tail = 0, mover = slot, counter;

	while (!((options = p->slots[mover].event.allowed & unseen) &
		 p->free)) {
		unseen &= ~options;
		pfm_for_each_bit(counter, options) {
			wanted_by[counter] = mover;
			queue[tail++] = p->slot_on[counter];
		}
		if (head == tail)
			return false;
		mover = queue[head++];
	}

	options &= p->free;
	counter = __fls(options & pfm_pmu.common_counters ?: options);
	p->free &= ~BIT(counter);
	while (mover != slot) {
		unsigned int vacated = p->slots[mover].counter;

		put(p, mover, counter);
		counter = vacated;
		mover = wanted_by[vacated];
	}
	put(p, slot, counter);
	return true;
}

/* Confine a slot to the @allowed counters, or leave it and return false. */
static bool confine(struct pfm_placement *p, unsigned int n,
		    unsigned long allowed)
{
	struct pfm_slot *slot = &p->slots[n], before = *slot;

	slot->event.allowed &= allowed;
	if (allowed & BIT(before.counter))
		return true;

	p->free |= BIT(before.counter);
	if (find_counter(p, n))
		return true;
	p->free &= ~BIT(before.counter);
	*slot = before;
	return false;
}

static bool may_join(const struct pfm_slot *slot, const struct pfm_slot *wanted)
{
	return slot->event.code == wanted->event.code && !slot->unshared &&
	       !wanted->unshared && !(slot->sampled && wanted->sampled);
}

/* Return the number of a slot, old or new, that serves as @wanted; or -1. */
static int find_slot(struct pfm_placement *p, const struct pfm_slot *wanted)
{
	unsigned int n;

	for (n = 0; n < p->nr_slots; n++) {
		if (may_join(&p->slots[n], wanted) &&
		    confine(p, n, wanted->event.allowed)) {
			p->slots[n].sampled |= wanted->sampled;
			return n;
		}
	}

	if (!p->free)
		return -1;
	p->slots[n] = *wanted;
	/* A set that stays on its own counters has fewer registers to write. */
	if (p->free & BIT(wanted->counter)) {
		p->free &= ~BIT(wanted->counter);
		put(p, n, wanted->counter);
	} else if (!find_counter(p, n)) {
		return -1;
	}
	return p->nr_slots++;
}

/*
 * Take two usable counters for a pair, and move their events to others. If that
 * fails, the first event may have moved all the same.
 */
static bool make_room(struct pfm_placement *p, unsigned long both)
{
	unsigned long occupied = both & ~p->free;
	unsigned int counter;

	p->usable &= ~both;
	p->free &= ~both;
	pfm_for_each_bit(counter, occupied) {
		if (!find_counter(p, p->slot_on[counter])) {
			p->usable |= both;
			p->free |= both & ~occupied;
			return false;
		}
		occupied &= ~BIT(counter);
	}
	return true;
}

/* This is find_slot() for an event that needs a pair. */
static int find_pair(struct pfm_placement *p, const struct pfm_slot *wanted)
{
	unsigned int n, counter;

	for (n = 0; n < p->nr_slots; n++) {
		if (may_join(&p->slots[n], wanted) &&
		    wanted->event.allowed & BIT(p->slots[n].counter)) {
			p->slots[n].sampled |= wanted->sampled;
			return n;
		}
	}

	pfm_for_each_bit(counter, wanted->event.allowed) {
		unsigned long both = BIT(counter) | pfm_partners(BIT(counter));

		if (!(both & ~p->usable) && make_room(p, both)) {
			p->slots[n] = *wanted;
			put(p, n, counter);
			return p->nr_slots++;
		}
	}
	return -1;
}

/* Go back to the @count slots that were saved, which left @usable counters. */
static void restore(struct pfm_placement *p, unsigned int count,
		    unsigned long usable)
{
	p->nr_slots = count;
	p->usable = usable;
	p->free = usable;
	for (unsigned int n = 0; n < count; n++) {
		p->slots[n] = p->saved[n];
		p->slot_on[p->slots[n].counter] = n;
		p->free &= ~BIT(p->slots[n].counter);
	}
}

/**
 * pfm_place() - give a set all that it asks for, or nothing
 * @placement: what has been given out so far
 * @demand: what the set asks for. Each event must allow its own counter
 * @slot_of: receives the number of a slot for each of the set's counters
 *
 * Return: false if the set does not fit beside those that have been placed.
 */
bool pfm_place(struct pfm_placement *placement, const struct pfm_demand *demand,
	       u8 *slot_of)
{
	unsigned int i, before = placement->nr_slots;
	unsigned long usable = placement->usable;

	if (demand->units & placement->units)
		return false;

	for (i = 0; i < before; i++)
		placement->saved[i] = placement->slots[i];
	pfm_for_each_bit(i, demand->counters) {
		struct pfm_slot wanted = {
			.event = demand->events[i],
			.counter = i,
			.sampled = demand->sampled & BIT(i),
			.unshared = demand->unshared & BIT(i),
		};
		int n;

		if (wanted.unshared)
			wanted.event.allowed = BIT(i);
		n = demand->paired & BIT(i) ? find_pair(placement, &wanted) :
					      find_slot(placement, &wanted);
		if (n < 0) {
			restore(placement, before, usable);
			return false;
		}
		slot_of[i] = n;
	}
	placement->units |= demand->units;
	return true;
}

/* fns() does this, but is newer than the Linux 5.14 of RHEL 9. */
static unsigned int nth_bit(unsigned long bits, unsigned int n)
{
	while (n--)
		bits &= bits - 1;
	return __ffs(bits);
}

/**
 * pfm_place_apart() - give counters to as many of a set's events as fit
 * @placement: what has been given out so far
 * @demand: what the set asks for. It must neither sample nor have units
 * @turn: the number of the turn, which decides the order of the events
 * @slot_of: receives the number of a slot for each event that fits
 *
 * The turn's hash is taken as a fraction. Each multiplication carries a choice
 * among the remaining events out of it, so all orders are equally frequent.
 *
 * Return: the set's counters whose events have been placed.
 */
unsigned long pfm_place_apart(struct pfm_placement *placement,
			      const struct pfm_demand *demand, u32 turn,
			      u8 *slot_of)
{
	unsigned long left = demand->counters, placed = 0;
	u32 fraction = hash_32(turn, 32);

	for (unsigned int count = hweight_long(left); count; count--) {
		unsigned int i =
			nth_bit(left, reciprocal_scale(fraction, count));
		const struct pfm_slot wanted = { demand->events[i], i };
		int n = demand->paired & BIT(i) ?
				find_pair(placement, &wanted) :
				find_slot(placement, &wanted);

		fraction *= count;
		left &= ~BIT(i);
		if (n >= 0) {
			slot_of[i] = n;
			placed |= BIT(i);
		}
	}
	return placed;
}

/* Return the counter that counts @event already, if it allows that; or -1. */
static int counter_with(const struct pfm_placement *p,
			const struct pfm_event *event)
{
	const struct pfm_slot *slot;

	for (slot = p->slots; slot < p->slots + p->nr_slots; slot++)
		if (slot->event.code == event->code && !slot->unshared &&
		    event->allowed & BIT(slot->counter))
			return slot->counter;
	return -1;
}

/**
 * pfm_find_placed() - find all of a set's events among those that are placed
 * @placement: what has been given out. Nothing may be added to it afterwards
 * @demand: what the set asks for. It must neither sample nor have units
 * @counter_of: receives a counter of the hardware for each of the set's
 *
 * Return: false if any is missing.
 */
bool pfm_find_placed(const struct pfm_placement *placement,
		     const struct pfm_demand *demand, u8 *counter_of)
{
	unsigned int i;

	pfm_for_each_bit(i, demand->counters) {
		int counter = counter_with(placement, &demand->events[i]);

		if (counter < 0)
			return false;
		counter_of[i] = counter;
	}
	return true;
}
