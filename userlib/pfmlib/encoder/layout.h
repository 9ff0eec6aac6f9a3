/* SPDX-License-Identifier: MIT */
/*
 * Fitting events together on every kind of core.
 *
 * An event set has PMCs for each kind of core, and so a request for each. But it
 * has only one PMD of each number, which goes on counting when a thread moves to
 * another kind. A processor that is no hybrid is just the case of one kind.
 */
#ifndef PFMLIB_LAYOUT_H
#define PFMLIB_LAYOUT_H

#include "request.h"

/**
 * struct pfmlib_event - an event, as each kind of core knows it
 * @kinds: the kinds that count it, with bit k for kind k. It is never 0
 * @specs: the event for each of those. The other elements mean nothing
 */
struct pfmlib_event {
	unsigned int kinds;
	struct pfm_event_spec specs[PFM_MAX_KINDS];
};

/**
 * struct pfmlib_prepared - the same, in the hardware's terms
 * @kinds: the kinds that count it
 * @hw: the event for each of those
 */
struct pfmlib_prepared {
	unsigned int kinds;
	struct pfmlib_hw_event hw[PFM_MAX_KINDS];
};

/**
 * enum pfmlib_placing - how the kinds' events may share out the PMDs
 * @PLACE_WHOLE: each event has one PMD, its own, on all kinds. Reading that gives
 *	its count, and a period goes on across a migration
 * @PLACE_APART: the same, but if no PMD suits an event on all kinds, it has one of
 *	its own on each
 * @PLACE_BY_KIND: each kind is filled by itself, so the most events fit. A PMD may
 *	count one event on one kind and another on the next, and only
 *	pfm_read_by_kind() tells those apart
 */
enum pfmlib_placing {
	PLACE_WHOLE,
	PLACE_APART,
	PLACE_BY_KIND,
};

/**
 * struct pfmlib_layout - events to count at once, on whichever kind of core
 * @nr_kinds: how many elements of @requests are in use
 * @placing: how the events may share out the PMDs
 * @may_crowd: the context shares, and a kind may be given more events than it has
 *	counters, if a bigger kind has that many
 * @count: the number of events
 * @requests: the events of each kind
 * @merged: room to work in
 */
struct pfmlib_layout {
	unsigned int nr_kinds;
	enum pfmlib_placing placing;
	bool may_crowd;
	unsigned int count;
	struct pfmlib_request requests[PFM_MAX_KINDS];
	struct pfmlib_request merged;
};

#pragma GCC visibility push(hidden)

/**
 * pfmlib_layout_prepare() - prepare an event for each kind that counts it
 * @layout: a layout that it may join
 * @event: the event, which must outlive @prepared
 * @prepared: receives the result
 *
 * Return: as pfm_get_event_traits().
 */
pfm_err_t pfmlib_layout_prepare(const struct pfmlib_layout *layout,
				const struct pfmlib_event *event,
				struct pfmlib_prepared *prepared);

/**
 * pfmlib_layout_clear() - take all events out of a layout
 * @layout: the layout
 */
void pfmlib_layout_clear(struct pfmlib_layout *layout);

/**
 * pfmlib_layout_add() - append an event
 * @layout: a layout that has fewer than PFM_MAX_EVENTS, and has not been planned
 * @event: the event
 */
void pfmlib_layout_add(struct pfmlib_layout *layout,
		       const struct pfmlib_prepared *event);

/**
 * pfmlib_layout_plan() - give each event a counter on each of its kinds
 * @layout: the layout
 *
 * Return: as pfmlib_plan().
 */
pfm_err_t pfmlib_layout_plan(struct pfmlib_layout *layout);

#pragma GCC visibility pop

#endif /* PFMLIB_LAYOUT_H */
