/* SPDX-License-Identifier: MIT */
/* Samples of loads and stores: the events of --mem, and what their samples have. */
#ifndef RECORD_MEMORY_H
#define RECORD_MEMORY_H

#include "record/options.h"

/**
 * memory_add_events() - add the events that --mem stands for, or exit
 * @o: options that name no event
 *
 * Without --type, stores are left out if they cannot be had beside the loads.
 */
void memory_add_events(struct record_options *o);

/**
 * memory_choose_fields() - decide what the samples say about data, or exit
 * @o: the options, whose events have their final precision
 */
void memory_choose_fields(struct record_options *o);

/**
 * memory_data_source() - translate the data source of a sample
 * @sample: the sample
 * @recording: the recording, after memory_choose_fields()
 *
 * Return: the value of PERF_SAMPLE_DATA_SRC.
 */
uint64_t memory_data_source(const struct pfm_ring_sample *sample,
			    const struct recording *recording);

#endif /* RECORD_MEMORY_H */
