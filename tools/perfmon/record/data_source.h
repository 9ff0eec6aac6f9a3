/* SPDX-License-Identifier: MIT */
/*
 * Translating where a load or a store found its data: from the code of the core
 * that took the sample, to perf's union perf_mem_data_src.
 */
#ifndef RECORD_DATA_SOURCE_H
#define RECORD_DATA_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

/**
 * enum access - what an event's precise samples say about their data
 * @ACCESS_UNKNOWN: nothing, or only its address
 * @ACCESS_LOAD: that it was loaded
 * @ACCESS_STORE: that it was stored, and on some cores whether that hit the L1 cache
 * @ACCESS_TRACED_LOAD: all that the core can tell of a load. This is mem-loads
 * @ACCESS_TRACED_STORE: the same for a store, where there is an event just for that
 * @ACCESS_ANY_OP: all that IBS can tell of an op, which may be a load or a store
 * @ACCESS_MEMORY_OP: the same, for an event whose ops are all loads or stores
 * @ACCESS_FETCH: all that IBS can tell of a fetch of code
 *
 * The last three are translated by "record/ibs_source.h".
 */
enum access {
	ACCESS_UNKNOWN,
	ACCESS_LOAD,
	ACCESS_STORE,
	ACCESS_TRACED_LOAD,
	ACCESS_TRACED_STORE,
	ACCESS_ANY_OP,
	ACCESS_MEMORY_OP,
	ACCESS_FETCH,
};

struct source_format;

/**
 * source_format_of() - find out how a core writes its data sources
 * @design: the module's name for the core
 * @model: the processor's model number
 *
 * Return: the format. For a design that has none, it makes every source unknown.
 */
const struct source_format *source_format_of(const char *design,
					     unsigned int model);

/**
 * source_has_two_latencies() - tell whether a core times the whole instruction too
 * @format: the core's format
 */
bool source_has_two_latencies(const struct source_format *format);

/**
 * source_translate() - translate the data source of a sample
 * @format: the format of the core that took it
 * @access: what its event records on that core
 * @source: its data_source
 *
 * Return: the value of PERF_SAMPLE_DATA_SRC.
 */
uint64_t source_translate(const struct source_format *format,
			  enum access access, uint32_t source);

#endif /* RECORD_DATA_SOURCE_H */
