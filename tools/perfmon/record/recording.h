/* SPDX-License-Identifier: MIT */
/* What a recording has in it, and how it describes its events to perf. */
#ifndef RECORD_RECORDING_H
#define RECORD_RECORDING_H

#include <stdbool.h>

#include <linux/perf_event.h>

#include "events/events.h"
#include "record/branches.h"
#include "record/data_source.h"
#include "record/ibs_source.h"

/*
 * Every sample has these fields. The last four also end every other record, as
 * a struct perfdata_origin.
 */
#define BASIC_FIELDS                                             \
	(PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD | PERF_SAMPLE_TID | \
	 PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

/* Samples of -d have these too. */
#define DATA_FIELDS (PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC)

/* Those of -W have one of these. The second has room for two latencies. */
#define WEIGHT_FIELDS (PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT)

/* A reader unwinds the user's stack from these. */
#define STACK_FIELDS (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)

/*
 * This size covers every field that we set, and older versions of perf accept
 * it.
 */
#define ATTR_SIZE PERF_ATTR_SIZE_VER5

#define FIRST_ID 1

/**
 * struct recording - the contents of the recording
 * @argv: perfmon's arguments
 * @events: the events
 * @fields: the PERF_SAMPLE_* fields that all their samples have
 * @stack_size: with STACK_FIELDS, the most bytes of stack in a sample
 * @branches: with PERF_SAMPLE_BRANCH_STACK, what is recorded of branches
 * @accesses: what each event's samples say about data, on each kind of core
 * @sources: with DATA_FIELDS, how each kind of core writes its data sources
 * @ibs_format: the same for AMD's IBS
 * @of_cpus: the target is CPUs, and not threads
 * @with_counts: the samples of some events have counts, as :S asks
 * @nr_ids: the ids that each event has. perf takes the difference of two counts
 *	with the same id, and only each CPU's samples are in order of time. So
 *	with counts, there is one for each CPU
 * @clock_time: one instant, on the clock of the samples
 * @clock_real: the same instant, as the time of day
 * @first_sample: the time of the earliest sample so far, or 0
 * @last_sample: the time of the latest
 */
struct recording {
	char **argv;
	struct events events;
	uint64_t fields;
	uint32_t stack_size;
	struct branch_plan branches;
	enum access (*accesses)[PFM_MAX_KINDS];
	const struct source_format *sources[PFM_MAX_KINDS];
	struct ibs_format ibs_format;
	bool of_cpus;
	bool with_counts;
	unsigned int nr_ids;
	uint64_t clock_time;
	uint64_t clock_real;
	uint64_t first_sample;
	uint64_t last_sample;
};

/**
 * recording_id() - get a number by which the recording refers to an event
 * @recording: the recording
 * @event: the event's index in its list
 * @cpu: the CPU that it was sampled on
 *
 * Return: the id. The first event's on CPU 0 is FIRST_ID.
 */
static inline uint64_t recording_id(const struct recording *recording,
				    size_t event, unsigned int cpu)
{
	return FIRST_ID + event +
	       (uint64_t)(cpu % recording->nr_ids) * recording->events.count;
}

/**
 * recording_pmu_type() - get the number by which the recording refers to a kind of core
 * @kind: the kind
 *
 * As in Linux, the first kind's events are raw ones, and any other is a PMU of its own.
 *
 * Return: the type of its events' attributes.
 */
static inline uint32_t recording_pmu_type(unsigned int kind)
{
	return kind ? PERF_TYPE_MAX + kind : PERF_TYPE_RAW;
}

/* These are the types of the events that exist only on a unit of AMD's IBS. */
#define TYPE_IBS_FETCH (PERF_TYPE_MAX + PFM_MAX_KINDS)
#define TYPE_IBS_OP    (TYPE_IBS_FETCH + 1)

/**
 * recording_attr() - describe an event as perf does
 * @recording: the recording
 * @index: the event's index in its list
 *
 * An event that counts on several kinds of core is one event, with its first kind's code.
 *
 * Return: the description, of which the first ATTR_SIZE bytes count.
 */
struct perf_event_attr recording_attr(const struct recording *recording,
				      size_t index);

/**
 * recording_has_kernel() - find out whether samples may be in the kernel
 * @recording: the recording, whose events have been assigned
 *
 * Return: whether any event counts, or any branch is recorded, in kernel mode.
 */
bool recording_has_kernel(const struct recording *recording);

/**
 * recording_has_data() - find out whether mappings of data are needed
 * @recording: the recording
 *
 * Return: true if samples have addresses of data, or stacks. The tables by
 * which those are unwound are not mapped as code.
 */
static inline bool recording_has_data(const struct recording *recording)
{
	return recording->fields & (PERF_SAMPLE_ADDR | STACK_FIELDS);
}

#endif /* RECORD_RECORDING_H */
