/* SPDX-License-Identifier: MIT */
/* Moving samples and reports from the module's rings to the recording. */
#ifndef RECORD_RINGS_H
#define RECORD_RINGS_H

#include <stdbool.h>

#include "record/recording.h"
#include "target/target.h"

/**
 * struct rings - the rings of all of a target's contexts
 * @target: the target
 * @recording: the recording
 * @maps: the mapping of each context's rings. The first has the task ring
 * @latest: the time of the latest sample or report
 * @samples: the number of samples that have been written
 * @lost: the number of samples that were lost because their ring was full
 * @lost_reports: the same number for the task ring
 * @imprecise: the number of samples that were left out because their event is
 *	precise, and they were not
 * @blanks: the number of ops and fetches that IBS tagged, and that were not of the
 *	kind or in the mode that was asked for. They are no loss
 */
struct rings {
	struct target *target;
	struct recording *recording;
	struct pfm_ring_smpl_hdr **maps;
	uint64_t latest;
	uint64_t samples;
	uint64_t lost;
	uint64_t lost_reports;
	uint64_t imprecise;
	uint64_t blanks;
};

/**
 * rings_open() - map the rings, and have target_wait() return when one fills up
 * @rings: the rings of a target whose contexts are open
 */
void rings_open(struct rings *rings);

/**
 * rings_add_existing() - record the names and mappings that tasks have already
 * @rings: the rings of a target whose contexts are loaded
 */
void rings_add_existing(struct rings *rings);

/**
 * rings_drain() - move all samples and reports to the recording
 * @rings: the rings
 *
 * Return: false if there were none.
 */
bool rings_drain(struct rings *rings);

/**
 * rings_wake_at_once() - choose what ends target_wait()
 * @rings: the rings
 * @at_once: true for the next sample or report, and false for a ring that is a
 *	quarter full
 */
void rings_wake_at_once(const struct rings *rings, bool at_once);

/**
 * rings_add_losses() - tell the recording's readers of samples that it lacks
 * @rings: the rings
 * @count: the number of samples, beside those that full rings have lost
 */
void rings_add_losses(const struct rings *rings, uint64_t count);

/**
 * rings_close() - unmap the rings
 * @rings: the rings
 *
 * A mapping keeps its context alive, so call this before target_close().
 */
void rings_close(struct rings *rings);

#endif /* RECORD_RINGS_H */
