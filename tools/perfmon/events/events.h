/* SPDX-License-Identifier: MIT */
/* A list of events, from what was typed to the registers of a context. */
#ifndef EVENTS_EVENTS_H
#define EVENTS_EVENTS_H

#include <stdbool.h>

#include <perfmon/pfmlib_events.h>

#include "util/clock.h"

/**
 * struct event - one event
 * @spec: as libpfm3 read it
 * @traits: as the PMU sees it
 * @name: as typed, and with ":u" if user mode was forced on it
 * @group: which braces it stood in, from 1; 0 for none
 * @set: the event set that counts it
 * @pmd: its counter
 * @period: events between samples; 0 to only count
 */
struct event {
	struct pfm_event_spec spec;
	struct pfm_event_traits traits;
	char *name;
	unsigned int group;
	unsigned int set;
	unsigned int pmd;
	uint64_t period;
};

/**
 * struct events - a list, which starts zeroed
 * @list: the events
 * @count: how many
 * @nr_groups: pairs of braces so far
 * @branches: samples are to carry the last branches
 * @nr_sets: set by events_assign(), like the rest
 * @pmcs: the control registers of all sets
 * @nr_pmcs: how many
 * @branch_pmds: the registers that hold the last branches
 * @uncore: the counters, and so the PMCs, that belong to a whole socket
 * @user_only: some event counts user mode alone for want of the capability
 */
struct events {
	struct event *list;
	size_t count;
	unsigned int nr_groups;
	bool branches;

	unsigned int nr_sets;
	pfarg_pmc_t *pmcs;
	size_t nr_pmcs;
	uint64_t branch_pmds;
	uint64_t uncore;
	bool user_only;
};

/* The general counters come first, each with a PMC of its number. */
#define PMD_FIXED  16
#define PMD_UNCORE 20
#define PMD_LBR	   31

/* The first PMC of each of Nehalem's units. */
#define PMC_PEBS    17
#define PMC_LATENCY 18
#define PMC_OFFCORE 19
#define PMC_UNCORE  20
#define PMC_LBR	    30

/* How long each set counts before the next has its turn. */
#define TIME_SLICE_NS NSEC_PER_MSEC

#define USER_ONLY_NOTE "User mode only: kernel mode needs root or CAP_PERFMON."

/* Add "a,{b,c}:u". Like all of these, it exits after a mistake. */
void events_add(struct events *events, const char *text);

/* Add an event only if this PMU has it, and can count it beside the others. */
bool events_add_if_fits(struct events *events, const char *name);

/* Give each event a set and a counter. Only @multiplex allows a second set. */
void events_assign(struct events *events, bool multiplex);

/* Write the sets and registers to a new context. */
void events_program(const struct events *events, int fd, bool with_uncore);

/* Print the registers, for --dry-run. */
void events_show(const struct events *events);

/* Whether @event selects the same as @alias does. */
bool event_is(const struct event *event, const char *alias);

static inline bool event_is_uncore(const struct event *event)
{
	return event->traits.flags & PFM_TRAIT_UNCORE;
}

#endif /* EVENTS_EVENTS_H */
