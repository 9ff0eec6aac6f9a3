/* SPDX-License-Identifier: MIT */
/* Converting the module's samples to perf's format. */
#ifndef RECORD_CONVERT_H
#define RECORD_CONVERT_H

#include <perfmon/perfmon.h>

#include "record/recording.h"

/**
 * convert_sample() - add a sample to the recording, as a PERF_RECORD_SAMPLE
 * @sample: the sample
 * @recording: says which fields to write, and takes note of its time
 */
void convert_sample(const struct pfm_ring_sample *sample,
		    struct recording *recording);

#endif /* RECORD_CONVERT_H */
