/* SPDX-License-Identifier: MIT */
/* The sum of many reports, which starts zeroed. */
#ifndef MERGE_SUM_H
#define MERGE_SUM_H

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>

/* This holds a time, or any one count exactly, which a double does not. */
typedef long double figure_t;

/**
 * struct spread - one quantity of one region, over the reports that have it
 * @reports: how many those are
 * @inexact: how many of them have a count that is short or estimated
 * @total: the sum. It is exact up to 2^64, and a large job may count more
 * @min: the least of one report
 * @max: the most
 * @min_of: whose report that was, such as "rank 3". It lasts for ever
 * @max_of: likewise
 */
struct spread {
	uint64_t reports;
	uint64_t inexact;
	figure_t total;
	figure_t min;
	figure_t max;
	const char *min_of;
	const char *max_of;
};

/* This is one event of a region. */
struct counted {
	char *event;
	struct spread spread;
};

/**
 * struct region - a named region, or the whole run of "perfmon stat"
 * @name: its name
 * @calls: its calls
 * @time: its time, in seconds
 * @counts: its events, in the order in which they were first met
 * @nr_counts: the length of @counts
 * @index: the position of each event's name in @counts
 */
struct region {
	char *name;
	struct spread calls;
	struct spread time;
	struct counted *counts;
	size_t nr_counts;
	json_t *index;
};

/**
 * struct sum - the sum
 * @reports: the number of reports in it
 * @regions: the regions, in the order in which they were first met
 * @nr_regions: the length of @regions
 * @index: the position of each name in @regions
 * @notes: maps each note to the number of reports that have it
 * @processes: maps each process that has been seen to the name of its file
 * @ranks: an array of the rank of each report that has one
 * @pmus: has the name of each PMU as a key
 */
struct sum {
	uint64_t reports;
	struct region *regions;
	size_t nr_regions;
	json_t *index;
	json_t *notes;
	json_t *processes;
	json_t *ranks;
	json_t *pmus;
};

/**
 * sum_region() - find a region, or add it
 * @sum: the sum
 * @name: the region's name
 *
 * Return: the region, which the next call may move.
 */
struct region *sum_region(struct sum *sum, const char *name);

/**
 * region_count() - find an event of a region, or add it
 * @region: the region
 * @event: the event's name
 *
 * Return: its figures, which the next call may move.
 */
struct spread *region_count(struct region *region, const char *event);

/**
 * spread_add() - add the figures of further reports
 * @spread: the figures so far
 * @more: those to add
 */
void spread_add(struct spread *spread, const struct spread *more);

/**
 * sum_add_note() - count a note
 * @sum: the sum
 * @note: its text
 * @reports: how many more reports have it
 */
void sum_add_note(struct sum *sum, const char *note, uint64_t reports);

/**
 * sum_add_rank() - count a report's rank
 * @sum: the sum
 * @rank: the rank
 */
void sum_add_rank(struct sum *sum, uint64_t rank);

/**
 * sum_finish() - add notes on what looks wrong with the reports as a whole
 * @sum: the sum
 */
void sum_finish(struct sum *sum);

/**
 * map_set() - set a key of a JSON object that serves as a hash table
 * @map: the object, which is made if it is NULL
 * @key: the key
 * @value: the value, whose reference is taken over
 */
void map_set(json_t **map, const char *key, json_t *value);

#endif /* MERGE_SUM_H */
