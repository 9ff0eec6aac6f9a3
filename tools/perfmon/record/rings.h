/* SPDX-License-Identifier: MIT */
/* Moving the samples from the module's ring buffers to the recording. */
#ifndef RECORD_RINGS_H
#define RECORD_RINGS_H

#include <stdbool.h>

#include "events/events.h"
#include "target/target.h"

/**
 * struct rings - the sample rings of all of a target's contexts
 * @target: the target
 * @events: its events
 * @fields: the PERF_SAMPLE_* fields to write
 * @frequency: the wanted samples per second, or 0 if the periods are fixed
 * @scan_proc: the kernel does not report threads and mappings to us, so those
 *	of each sample must be looked up in /proc
 * @readers: one for each context; private to rings.c
 * @samples: the number of samples that have been written
 * @lost: the number of samples that were lost because their ring was full
 * @imprecise: the number of samples that were left out because their event is
 *	precise, and they were not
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

/**
 * rings_default_size() - choose the size of each ring, if -m was not given
 * @target: the target
 *
 * Return: the size in bytes, reduced if necessary for all rings to fit
 * RLIMIT_MEMLOCK.
 */
uint32_t rings_default_size(const struct target *target);

/**
 * rings_open() - map the rings, and have target_wait() return when one fills up
 * @rings: the rings of a target whose contexts are open
 */
void rings_open(struct rings *rings);

/**
 * rings_drain() - move all samples to the recording, and adjust the periods
 * @rings: the rings
 */
void rings_drain(struct rings *rings);

/**
 * rings_close() - unmap the rings
 * @rings: the rings
 *
 * A mapping keeps its context alive, so call this before target_close().
 */
void rings_close(struct rings *rings);

#endif /* RECORD_RINGS_H */
