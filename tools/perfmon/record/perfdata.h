/* SPDX-License-Identifier: MIT */
/*
 * Writing the recording, which is a perf.data file. There is only one. Linux
 * describes the format in tools/perf/Documentation/perf.data-file-format.txt.
 */
#ifndef RECORD_PERFDATA_H
#define RECORD_PERFDATA_H

#include <stdbool.h>

#include <linux/perf_event.h>

#include "events/events.h"

/*
 * Every sample has these fields. The last four also end every other record, as
 * a struct perfdata_origin.
 */
#define PERFDATA_FIELDS                                          \
	(PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD | PERF_SAMPLE_TID | \
	 PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

/* Samples of load latency have these fields too. */
#define PERFDATA_MEMORY_FIELDS \
	(PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC)

/**
 * struct perfdata_origin - the end of a record, which perf calls its sample_id
 * @pid: the process that the record is about
 * @tid: the thread that the record is about
 * @time: the time by now_ns(). A record with the time 0 sorts before all others
 * @cpu: the CPU
 * @reserved: zero
 * @id: the result of perfdata_id(), or 0 for the first event
 */
struct perfdata_origin {
	uint32_t pid;
	uint32_t tid;
	uint64_t time;
	uint32_t cpu;
	uint32_t reserved;
	uint64_t id;
};

/**
 * perfdata_id() - get the number by which the recording refers to an event
 * @event: the event's index in its list
 *
 * Return: the id, which is never 0.
 */
static inline uint64_t perfdata_id(size_t event)
{
	return event + 1;
}

/**
 * perfdata_create() - open the recording and write its header, or exit
 * @path: its name, for datafile_open()
 * @events: the events, with their initial periods
 * @fields: the PERF_SAMPLE_* fields that each sample will have
 * @frequency: the samples per second, or 0 if the periods are fixed
 */
void perfdata_create(const char *path, const struct events *events,
		     uint64_t fields, unsigned int frequency);

/**
 * perfdata_add() - add a record, which stays in memory until the next flush
 * @type: a PERF_RECORD_* type
 * @misc: PERF_RECORD_MISC_* flags
 * @body: the bytes that follow the record's header
 * @size: the size of @body, which must be a multiple of 8
 * @name: a string to follow the body, or NULL
 * @origin: the end of the record, or NULL for a sample
 */
void perfdata_add(uint32_t type, uint16_t misc, const void *body, size_t size,
		  const char *name, const struct perfdata_origin *origin);

/**
 * perfdata_flush() - write the new records, and update the header to cover them
 *
 * The file is then readable, even if perfmon is killed.
 *
 * Return: false if any write has failed. The failure has been reported, and
 * nothing more will be written.
 */
bool perfdata_flush(void);

/**
 * perfdata_finish() - describe the machine and the run, and close the recording
 * @argv: perfmon's arguments, which are stored in the file
 *
 * Return: the size of the file, or 0 if any write has failed.
 */
uint64_t perfdata_finish(char **argv);

#endif /* RECORD_PERFDATA_H */
