/* SPDX-License-Identifier: MIT */
/* Emptying a target's sample rings into the file. */
#ifndef RECORD_RINGS_H
#define RECORD_RINGS_H

#include <stdbool.h>

#include "events/events.h"
#include "target/target.h"

/**
 * struct rings - the rings of all of a target's contexts
 * @target: the target, which is open
 * @events: its events
 * @fields: the PERF_SAMPLE_* to write
 * @frequency: the samples a second to steer for; 0 to leave the periods
 * @scan_proc: look up the samples' threads and mappings
 * @readers: private; one for each context
 * @samples: how many have been written
 * @lost: how many found their ring full
 * @imprecise: samples of a precise event that were not precise, and were left out
 */
struct rings {
	struct target *target;
	const struct events *events;
	uint64_t fields;
	unsigned int frequency;
	bool scan_proc;
	struct reader *readers;
	uint64_t samples;
	uint64_t lost;
	uint64_t imprecise;
};

/* The size for each ring, if the user names none. */
uint32_t rings_default_size(const struct target *target);

/* Map them, and have the target wake when one fills up. */
void rings_open(struct rings *rings);
void rings_drain(struct rings *rings);

/* A mapping keeps its context alive. */
void rings_close(struct rings *rings);

#endif /* RECORD_RINGS_H */
