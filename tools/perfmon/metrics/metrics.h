/* SPDX-License-Identifier: MIT */
/* Finding metrics, ours and those of perf's tables, and the events that they need. */
#ifndef METRICS_METRICS_H
#define METRICS_METRICS_H

#include <stdbool.h>

#include "events/quantity.h"
#include "metrics/built_in.h"
#include "metrics/constants.h"
#include "metrics/formula.h"

/**
 * struct metric - one metric
 * @is: its definition
 * @is_built_in: it is ours, and not from the tables
 * @scale: what its formula's value is multiplied by. metric_prepare() fills in this
 *	field and those below it
 * @unit: the unit of that product, or NULL if it has none
 * @formula: its compiled formula
 * @inputs: a quantity for each of the formula's events
 * @lack: why it cannot be had here, or NULL if it can
 */
struct metric {
	struct definition is;
	bool is_built_in;

	double scale;
	const char *unit;
	struct formula formula;
	const struct quantity **inputs;
	char *lack;
};

/**
 * struct metrics - an array of metrics, which starts zeroed
 * @list: the metrics
 * @count: the length of @list
 */
struct metrics {
	struct metric *list;
	size_t count;
};

/**
 * metrics_all() - get all metrics, ours first, and then the tables' by name
 */
struct metrics metrics_all(void);

/**
 * metrics_find() - get the metrics that a word of -M stands for, or exit
 * @word: the name of a metric or of a group, in any letter case
 * @is_group: receives which of those it is
 *
 * A group of ours goes before the tables' of that name, unless the letter case is
 * exactly theirs.
 *
 * Return: at least one metric.
 */
struct metrics metrics_find(const char *word, bool *is_group);

/**
 * metrics_find_built_in() - get the metrics of one of our groups, or exit
 * @group: GROUP_FLOPS or GROUP_TOPDOWN
 */
struct metrics metrics_find_built_in(const char *group);

/**
 * metric_prepare() - compile a metric, and find out whether it can be had here
 * @metric: the metric
 * @conditions: how it would be counted. They must be the same in every call
 */
void metric_prepare(struct metric *metric, const struct conditions *conditions);

#endif /* METRICS_METRICS_H */
