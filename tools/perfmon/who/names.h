/* SPDX-License-Identifier: MIT */
/* Finding the name of an event from what the hardware has been told to count. */
#ifndef WHO_NAMES_H
#define WHO_NAMES_H

#include <stdint.h>

#include <perfmon/perfmon_v2.h>

#include "util/base.h"

/**
 * struct hw_event - what one counter counts, in the hardware's terms
 * @selector: its select, without the level, interrupt and enable bits. For a
 *	fixed counter, it is the selector that libpfm3 has for the same event
 * @extra: the value of its offcore response or front-end register, or 0 if it has none
 * @plm: its privilege levels, as PFM_PLM0 and PFM_PLM3. The uncore has both
 * @ldlat: its load-latency threshold, or 0
 * @precise: it is sampled with PEBS
 * @uncore: it is counted by Intel's uncore
 */
struct hw_event {
	uint64_t selector;
	uint64_t extra;
	unsigned int plm;
	unsigned int ldlat;
	bool precise;
	bool uncore;
};

/**
 * name_event() - spell an event as -e takes it
 * @events: what a counter counts on each kind of core
 * @kinds: the kinds that the name is to stand for, with bit k for kind k
 *
 * The name is an alias if one fits, or else one of libpfm4's, or else a raw code.
 * It has neither :u nor :k if the event counts in both modes.
 *
 * There is no raw code for the uncore. If no name fits such an event, the result
 * shows its bits in a form that -e refuses.
 *
 * Return: the name, which lasts for ever; or NULL if @kinds are several, and no
 * one name stands for all of their events.
 */
const char *name_event(const struct hw_event events[PFM_MAX_KINDS],
		       unsigned int kinds);

#endif /* WHO_NAMES_H */
