/* SPDX-License-Identifier: MIT */
/* Translating the data sources of AMD's IBS to perf's union perf_mem_data_src. */
#ifndef RECORD_IBS_SOURCE_H
#define RECORD_IBS_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

#include <pfmlib/pmu/cpu.h>

/**
 * struct ibs_format - what a processor's data sources have
 * @l2_misses: there is a bit for a miss in the L2 cache
 * @zen4_origins: the origin of a line has Zen 4's codes
 * @line_states: the state of a line that came from another cache can be trusted
 * @fetch_misses: so can a fetch's bit for a miss in the L1 cache
 */
struct ibs_format {
	bool l2_misses;
	bool zen4_origins;
	bool line_states;
	bool fetch_misses;
};

/**
 * ibs_format_of() - find out how a processor writes its data sources
 * @cpu: the processor
 */
struct ibs_format ibs_format_of(const struct pfmlib_cpu *cpu);

/**
 * ibs_translate_op() - translate the data source of an op
 * @format: the processor's format
 * @source: the sample's data_source
 *
 * Return: the value of PERF_SAMPLE_DATA_SRC.
 */
uint64_t ibs_translate_op(const struct ibs_format *format, uint32_t source);

/**
 * ibs_translate_fetch() - do the same for a fetch
 * @format: the processor's format
 * @source: the sample's data_source
 */
uint64_t ibs_translate_fetch(const struct ibs_format *format, uint32_t source);

#endif /* RECORD_IBS_SOURCE_H */
