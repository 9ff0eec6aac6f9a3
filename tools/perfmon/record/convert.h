/* SPDX-License-Identifier: MIT */
/* Converting the module's samples to perf's format. */
#ifndef RECORD_CONVERT_H
#define RECORD_CONVERT_H

#include <perfmon/perfmon.h>

/**
 * convert_sample() - add a sample to the recording, as a PERF_RECORD_SAMPLE
 * @sample: the sample
 * @fields: the PERF_SAMPLE_* fields to write, which include PERFDATA_FIELDS
 */
void convert_sample(const struct pfm_ring_sample *sample, uint64_t fields);

#endif /* RECORD_CONVERT_H */
