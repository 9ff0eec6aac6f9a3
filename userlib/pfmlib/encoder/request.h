/* SPDX-License-Identifier: MIT */
/* The events that are being encoded, as each step hands them to the next. */
#ifndef PFMLIB_REQUEST_H
#define PFMLIB_REQUEST_H

#include <stdbool.h>

#include <perfmon/pfmlib_events.h>

/* An x86 counter can tell apart only these two privilege levels. */
#define PLM_BOTH (PFM_PLM0 | PFM_PLM3)

/**
 * struct pfmlib_hw_event - one event, in the hardware's terms
 * @spec: what the caller asked for
 * @selector: its selector, without the level, interrupt and enable bits
 * @counters: the PMDs that can count it
 * @preferred: the one of @counters to take if it is free, or 0 for the lowest
 * @needs_pmcs: the PMCs that it needs besides its counter's own
 * @shared_value: the value that it needs in @shared_pmc
 * @shared_pmc: a PMC that serves all counters at once, or 0 if it needs none
 * @plm: the privilege levels to count at
 * @traits: PFM_TRAIT_*
 * @precise: it uses PEBS
 * @has_extra: the backend has a register for the value of PFM_EVENT_EXTRA
 * @pmd: the counter that pfmlib_plan() has given it
 */
struct pfmlib_hw_event {
	const struct pfm_event_spec *spec;
	uint64_t selector;
	uint64_t counters;
	uint64_t preferred;
	uint64_t needs_pmcs;
	uint64_t shared_value;
	unsigned int shared_pmc;
	unsigned int plm;
	unsigned int traits;
	bool precise;
	bool has_extra;
	unsigned int pmd;
};

/**
 * struct pfmlib_request - events to count at once
 * @pmcs: the PMCs to choose from
 * @pmds: the PMDs to choose from
 * @plm: the privilege levels of the events that name none
 * @shares: the events are for a context that has PFM_FL_SHARE
 * @branches: the last branches are to be recorded too
 * @branch_plm: the privilege levels at which branches are recorded
 * @branch_filter: the kinds of branch to leave out, as PFM_NHM_LBR_*
 * @count: how many elements of @hw_events are in use
 * @hw_events: the events
 */
struct pfmlib_request {
	uint64_t pmcs, pmds;
	unsigned int plm;
	bool shares;
	bool branches;
	unsigned int branch_plm, branch_filter;
	unsigned int count;
	struct pfmlib_hw_event hw_events[PFM_MAX_EVENTS];
};

#endif /* PFMLIB_REQUEST_H */
