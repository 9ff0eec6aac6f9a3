/* SPDX-License-Identifier: MIT */
/*
 * Reading a target's counters, interval by interval. Without -I, the whole run
 * is one interval.
 */
#ifndef STAT_COUNTS_H
#define STAT_COUNTS_H

#include <stdbool.h>

#include "stat/delegates.h"
#include "stat/options.h"
#include "stat/places.h"
#include "stat/reading.h"
#include "stat/selection.h"

/**
 * struct row - the readings of one place, or of the whole target
 * @place: the place
 * @cpu_time: the nanoseconds spent counting, added up over all CPUs
 * @readings: one for each entry
 */
struct row {
	struct place place;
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
 * @o: the options, with the target whose counters are read
 * @selection: what they count
 * @places: the places that get a row, unless those are threads
 * @delegates: the run's perf events
 * @sources: the contexts or threads that are read. This field and those below
 *	it start zeroed, and are private to counts.c
 * @nr_sources: the length of @sources
 * @live: the indexes in @sources of the threads that have not exited
 * @nr_live: the length of @live
 * @last_ids: for each context, the highest member id that has a source
 */
struct counts {
	const struct stat_options *o;
	const struct selection *selection;
	const struct places *places;
	const struct delegates *delegates;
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
 * The entries that are times are left for the caller to fill in.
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

#endif /* STAT_COUNTS_H */
