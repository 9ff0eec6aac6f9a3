/* SPDX-License-Identifier: MIT */
/*
 * Writing a perf.data file, of which a process has one. Linux describes the
 * format in tools/perf/Documentation/perf.data-file-format.txt.
 */
#ifndef RECORD_PERFDATA_H
#define RECORD_PERFDATA_H

#include <stdbool.h>

#include <linux/perf_event.h>

#include "events/events.h"

/* The fields of every sample. The last four also end all other records. */
#define PERFDATA_FIELDS                                          \
	(PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD | PERF_SAMPLE_TID | \
	 PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)
#define PERFDATA_MEMORY_FIELDS \
	(PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC)

/* Whose record it is, and when. A time of 0 comes before everything. */
struct perfdata_origin {
	uint32_t pid;
	uint32_t tid;
	uint64_t time;
	uint32_t cpu;
	uint32_t reserved;
	uint64_t id;
};

/* The file's name for the event with this index. */
static inline uint64_t perfdata_id(size_t event)
{
	return event + 1;
}

/**
 * perfdata_create() - begin the file
 * @path: its name, for datafile_open()
 * @events: its events, with their first periods
 * @fields: PERF_SAMPLE_*
 * @frequency: samples a second; 0 if the periods are fixed
 */
void perfdata_create(const char *path, const struct events *events,
		     uint64_t fields, unsigned int frequency);

/**
 * perfdata_add() - add a record
 * @type: PERF_RECORD_*
 * @misc: PERF_RECORD_MISC_*
 * @body: what follows its header
 * @size: of that, a multiple of 8
 * @name: a string to follow the body, or NULL
 * @origin: to end it; NULL for a sample
 */
void perfdata_add(uint32_t type, uint16_t misc, const void *body, size_t size,
		  const char *name, const struct perfdata_origin *origin);

/*
 * Write what has been added, and leave the file readable as it stands. Return:
 * false once a write has failed, which was reported. Nothing more is written.
 */
bool perfdata_flush(void);

/* Add the description of the run. Return: the size, or 0 after a failure. */
uint64_t perfdata_finish(char **argv);

#endif /* RECORD_PERFDATA_H */
