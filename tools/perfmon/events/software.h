/* SPDX-License-Identifier: MIT */
/* perf's names for the events that the kernel counts, and for the times. */
#ifndef EVENTS_SOFTWARE_H
#define EVENTS_SOFTWARE_H

#include <stdint.h>

#include <perfmon/perfmon.h>
#include <pfmlib/base/text.h>

/*
 * The module counts the first six. The command measures the three times, and
 * leaves the rare events at the end to perf_event.
 */
enum software_kind {
	SOFTWARE_CLOCK,
	SOFTWARE_SWITCHES,
	SOFTWARE_MIGRATIONS,
	SOFTWARE_FAULTS,
	SOFTWARE_MINOR_FAULTS,
	SOFTWARE_MAJOR_FAULTS,
	SOFTWARE_DURATION,
	SOFTWARE_USER_TIME,
	SOFTWARE_SYSTEM_TIME,
	SOFTWARE_RARE,
};

/**
 * struct software_event - one of these events
 * @name: its name
 * @synonym: another, or NULL
 * @description: what it counts
 * @kind: the same, for the code
 * @config: for SOFTWARE_RARE, its number in perf_event
 */
struct software_event {
	const char *name;
	const char *synonym;
	const char *description;
	enum software_kind kind;
	unsigned int config;
};

/* The last element has no name. */
extern const struct software_event software_events[];

/**
 * software_find() - look a name up
 * @name: the name, in any letter case and without modifiers
 *
 * Return: the event, or NULL.
 */
const struct software_event *software_find(struct pfmlib_word name);

/**
 * software_count() - pick one event out of what the module has counted
 * @kind: one of the kinds that the module counts
 * @levels: PFM_PLM0, PFM_PLM3 or both
 * @counts: the result of pfm_read_software()
 */
uint64_t software_count(enum software_kind kind, unsigned int levels,
			const struct pfarg_software *counts);

#endif /* EVENTS_SOFTWARE_H */
