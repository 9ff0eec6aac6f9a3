/* SPDX-License-Identifier: MIT */
/* The counts that :S adds to the samples of a group's leader. */
#ifndef RECORD_COUNTS_H
#define RECORD_COUNTS_H

#include "record/bytes.h"
#include "record/recording.h"

/**
 * counts_put() - append a sample's PERF_SAMPLE_READ
 * @out: the record
 * @sample: a sample of an event that has :S
 * @recording: the recording
 */
void counts_put(struct bytes *out, const struct pfm_ring_sample *sample,
		const struct recording *recording);

/**
 * counts_carry() - keep the followers' counts of a sample that is left out
 * @sample: a sample of any event
 * @recording: the recording
 *
 * They are added to the next sample of the same thread, or with -a of the same CPU.
 */
void counts_carry(const struct pfm_ring_sample *sample,
		  const struct recording *recording);

#endif /* RECORD_COUNTS_H */
