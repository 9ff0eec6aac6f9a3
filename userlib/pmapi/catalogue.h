/* SPDX-License-Identifier: MIT */
/* The catalogue of the counters and events that this processor has. */
#ifndef PMAPI_CATALOGUE_H
#define PMAPI_CATALOGUE_H

#include <stdint.h>

#include <pmapi.h>

/*
 * A program's threshold is in units of this many cycles. Its 63 steps can then
 * tell each level of cache from the next.
 */
#define THRESHOLD_UNIT 8

/**
 * struct pmapi_event - an event in the catalogue
 * @listing: the event, as pm_init() shows it
 * @name: its name, as pfm_open_events() takes it
 * @pmds: bit n is set if PMDn can count it, on each kind of core that has it
 * @filter: the one of PM_VERIFIED, PM_UNVERIFIED and PM_CAVEAT that lists it
 */
struct pmapi_event {
	pm_events_t listing;
	char *name;
	uint64_t pmds;
	int filter;
};

/**
 * struct pmapi_catalogue - what the processor has
 * @processor: its name
 * @nr_counters: the number of its counters, which pm_init() gives as maxpmcs
 * @pmd_of: the PMD of each counter
 * @taken: the PMDs that are left out of those, because they were unavailable
 * @nr_events: the length of @events
 * @events: its events. The index of each is its event_id
 */
struct pmapi_catalogue {
	char processor[64];
	int nr_counters;
	uint16_t pmd_of[MAX_COUNTERS];
	uint32_t taken;
	int nr_events;
	struct pmapi_event *events;
};

#pragma GCC visibility push(hidden)

/* The first pm_init() that succeeds fills this in. It never changes again. */
extern struct pmapi_catalogue pmapi_catalogue;

/**
 * pmapi_catalogue_build() - fill in pmapi_catalogue from libpfm3
 *
 * The caller holds pmapi_init_lock.
 */
int pmapi_catalogue_build(void);

#pragma GCC visibility pop

#endif /* PMAPI_CATALOGUE_H */
