/* SPDX-License-Identifier: MIT */
/* Reading a target's counters, and estimating those that took turns. */
#ifndef STAT_COUNTS_H
#define STAT_COUNTS_H

#include <stdbool.h>

#include "events/events.h"
#include "target/target.h"

/**
 * struct figure - one event, over some stretch of time
 * @count: the events, scaled up to the whole of @enabled
 * @raw: the events that the counter saw
 * @running: nanoseconds for which it had a counter
 * @enabled: nanoseconds for which it wanted one
 * @stddev: of @count, among repeated runs
 * @estimated: @count has an estimate in it, even if @running is 0
 * @present: false on a CPU that has not been online, and for an uncore event on
 *	a CPU that leaves it to another
 */
struct reading {
	uint64_t count;
	uint64_t raw;
	uint64_t running;
	uint64_t enabled;
	double stddev;
	bool estimated;
	bool present;
};

/**
 * struct row - the figures of one thread, of one CPU, or of everything
 * @cpu: the CPU, or -1
 * @thread: the thread; its id is 0 if this is not one
 * @cpu_time: nanoseconds spent counting, on all CPUs together
 * @readings: one for each event
 */
struct row {
	int cpu;
	struct pfarg_member thread;
	uint64_t cpu_time;
	struct reading *readings;
};

struct rows {
	struct row *list;
	size_t count;
};

/**
 * struct counts - what has been read in one run
 * @target: whose counters
 * @events: what they count
 * @split: keep threads, or CPUs, apart
 * @sources: private; starts as NULL
 * @nr_sources: how many
 * @live: private: the indexes of the sources that have not exited
 * @nr_live: how many
 * @last_ids: private: for each context, the last member that has a source
 */
struct counts {
	const struct target *target;
	const struct events *events;
	bool split;
	struct source *sources;
	size_t nr_sources;
	size_t *live;
	size_t nr_live;
	uint32_t *last_ids;
};

/* Return: what is new since the last call. The run is over if @last. */
struct rows counts_read(struct counts *counts, bool last);

/* Return: the sum of all that counts_read() gave. It frees @counts. */
struct rows counts_finish(struct counts *counts);

void rows_free(struct rows *rows);

/* False if it wanted a counter, and has not had a turn yet. */
static inline bool reading_is_counted(const struct reading *reading)
{
	return reading->running || reading->count || reading->estimated ||
	       !reading->enabled;
}

/* The part of the time in which a figure was counted, from 0 to 1. */
static inline double reading_share(const struct reading *reading)
{
	return reading->running < reading->enabled ?
		       (double)reading->running / reading->enabled :
		       1;
}

#endif /* STAT_COUNTS_H */
