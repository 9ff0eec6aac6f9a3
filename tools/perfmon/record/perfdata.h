/* SPDX-License-Identifier: MIT */
/*
 * Writing the recording, which is a perf.data file or stream. There is only one.
 * Linux describes the format in
 * tools/perf/Documentation/perf.data-file-format.txt.
 */
#ifndef RECORD_PERFDATA_H
#define RECORD_PERFDATA_H

#include <stdbool.h>

#include "record/bytes.h"
#include "record/recording.h"

/* A record's size has 16 bits, and is a multiple of 8. */
#define MAX_RECORD_SIZE 65528

/**
 * struct perfdata_origin - the end of a record, which perf calls its sample_id
 * @pid: the process that the record is about
 * @tid: the thread that the record is about
 * @time: its time, as in a sample. A record with the time 0 sorts before all
 *	others
 * @cpu: the CPU
 * @reserved: zero
 * @id: the result of recording_id(), or 0 for the first event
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
 * perfdata_create() - open the recording and write its header, or exit
 * @path: its name, for datafile_open()
 * @recording: what it is to hold. This is used until perfdata_finish()
 */
void perfdata_create(const char *path, const struct recording *recording);

/**
 * perfdata_begin() - start a record, which stays in memory until the next flush
 * @type: a PERF_RECORD_* type
 * @misc: PERF_RECORD_MISC_* flags
 *
 * Return: where to put the bytes that follow its header.
 */
struct bytes *perfdata_begin(uint32_t type, uint16_t misc);

/**
 * perfdata_room() - find out how much the record that has been begun can take
 *
 * Return: the number of bytes.
 */
size_t perfdata_room(void);

/**
 * perfdata_end() - end that record
 * @name: a string to follow what has been put, or NULL
 * @origin: what is to follow that, or NULL for a sample
 */
void perfdata_end(const char *name, const struct perfdata_origin *origin);

/**
 * perfdata_end_round() - note that every ring has been emptied once more
 *
 * A reader sorts the records by time. It can pass on those of one round when the
 * next has ended, and so need not hold the whole recording in memory.
 */
void perfdata_end_round(void);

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
 *
 * Return: the size of the file, or 0 if any write has failed.
 */
uint64_t perfdata_finish(void);

#endif /* RECORD_PERFDATA_H */
