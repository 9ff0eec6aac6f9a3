/* SPDX-License-Identifier: MIT */
/* From the module's samples to perf's. */
#ifndef RECORD_CONVERT_H
#define RECORD_CONVERT_H

#include <perfmon/perfmon.h>

/* Add @sample to the file, with the PERF_SAMPLE_* @fields. */
void convert_sample(const struct pfm_ring_sample *sample, uint64_t fields);

#endif /* RECORD_CONVERT_H */
