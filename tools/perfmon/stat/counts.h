/* SPDX-License-Identifier: MIT */
/*
 * Reading a target's counters, interval by interval. Without -I, the whole run
 * is one interval.
 */
#ifndef STAT_COUNTS_H
#define STAT_COUNTS_H

#include <stdbool.h>

#include "events/events.h"
#include "target/target.h"
#include "util/share.h"

/**
 * struct reading - the result for one event, over an interval or a whole run
 * @count: the number of events. If the event took turns, this includes an
 *	estimate for the time in which it had no counter
 * @raw: the number of events that the counter saw
 * @running: the nanoseconds for which the event had a counter
 * @enabled: the nanoseconds for which the event was to be counted
 * @stddev: the standard deviation of @count over repeated runs
 * @counted: @count is a measurement or an estimate of some time. An estimate
 *	can be made from earlier intervals, even if @running is 0
 * @partial: the event was not counted on some or all of the row's CPUs or
 *	processes, so @count has nothing for those
 * @present: the reading is to be shown. It is not for a CPU that has never been
 *	online, nor for an uncore event that another CPU of the socket counts
 */
struct reading {
	uint64_t count;
	uint64_t raw;
	uint64_t running;
	uint64_t enabled;
	double stddev;
	bool counted;
	bool partial;
	bool present;
};

/**
 * struct row - the readings of one thread, of one CPU, or of the whole target
 * @cpu: the CPU, or -1 if the row is not for one CPU
 * @thread: the thread; its id is 0 if the row is not for one thread
 * @cpu_time: the nanoseconds spent counting, added up over all CPUs
 * @readings: one for each event
 */
struct row {
	int cpu;
	struct pfarg_member thread;
	uint64_t cpu_time;
	struct reading *readings;
};

/**
 * struct rows - an array of rows
 * @list: the rows
 * @count: the length of @list
 */
struct rows {
	struct row *list;
	size_t count;
};

/**
 * struct counts - everything that has been read in one run
 * @target: the target whose counters are read
 * @events: the events that they count
 * @split: give each thread, or each CPU, a row of its own
 * @sources: the contexts or threads that are read. This field and those below
 *	it start zeroed, and are private to counts.c
 * @nr_sources: the length of @sources
 * @live: the indexes in @sources of the threads that have not exited
 * @nr_live: the length of @live
 * @last_ids: for each context, the highest member id that has a source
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

/**
 * counts_read() - read the counters, and so end an interval
 * @counts: the state of the run
 * @last: the run is over, and no interval will follow
 *
 * Return: what was counted since the previous call. Free it with rows_free().
 */
struct rows counts_read(struct counts *counts, bool last);

/**
 * counts_finish() - add up the intervals of a run
 * @counts: the state of the run, whose private fields are freed
 *
 * Return: the sum of all that counts_read() returned. Free it with rows_free().
 */
struct rows counts_finish(struct counts *counts);

/**
 * rows_free() - free an array of rows, and their readings
 * @rows: the array, which may be zeroed
 */
void rows_free(struct rows *rows);

/**
 * reading_is_counted() - find out whether a reading has a count to show
 * @reading: the reading
 *
 * Return: false if the event is still waiting for its first turn.
 */
static inline bool reading_is_counted(const struct reading *reading)
{
	return reading->counted || !reading->enabled;
}

/**
 * reading_share() - get the share of the time in which an event had a counter
 * @reading: the reading
 *
 * Return: a number from 0 to 1.
 */
static inline double reading_share(const struct reading *reading)
{
	return time_share(reading->running, reading->enabled);
}

#endif /* STAT_COUNTS_H */
