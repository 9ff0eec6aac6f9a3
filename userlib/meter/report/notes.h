/* SPDX-License-Identifier: MIT */
/* The sentences in a report that say what its figures lack. */
#ifndef METER_NOTES_H
#define METER_NOTES_H

#include <jansson.h>

#include "../marks/figures.h"

/**
 * struct meter_finding - how often one thing went wrong
 * @count: how often
 * @example: the first region in which it did
 */
struct meter_finding {
	uint64_t count;
	const char *example;
};

/**
 * struct meter_findings - what went wrong in a process's regions; it starts zeroed
 * @short_passes: passes that had a gap
 * @of_kind: for each event, the passes that it missed a part of on some kind of core
 * @unended: begins without an end
 * @stray_ends: ends without a begin
 */
struct meter_findings {
	struct meter_finding short_passes;
	struct meter_finding of_kind[PFM_MAX_EVENTS];
	struct meter_finding unended;
	struct meter_finding stray_ends;
};

#pragma GCC visibility push(hidden)

/**
 * meter_note_region() - look for what went wrong in one region
 * @findings: the findings so far
 * @name: the region's name, which must outlive them
 * @sum: its figures
 */
void meter_note_region(struct meter_findings *findings, const char *name,
		       const struct meter_sum *sum);

/**
 * meter_notes() - put the findings, and the process's troubles, into words
 * @findings: the findings of all regions
 *
 * Return: an array of strings, or NULL for lack of memory.
 */
json_t *meter_notes(const struct meter_findings *findings);

#pragma GCC visibility pop

#endif /* METER_NOTES_H */
