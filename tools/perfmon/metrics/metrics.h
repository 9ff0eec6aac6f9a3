/* SPDX-License-Identifier: MIT */
/* Finding metrics, ours and those of perf's tables, and the events that they need. */
#ifndef METRICS_METRICS_H
#define METRICS_METRICS_H

#include <stdbool.h>

#include "events/narrow.h"
#include "events/quantity.h"
#include "metrics/built_in.h"
#include "metrics/constants.h"
#include "metrics/formula.h"

/**
 * struct metric - one metric
 * @is: its definition
 * @is_built_in: it is ours, and not from the tables
 * @kinds: on a hybrid, the kind of core that it is defined for; otherwise ANY_KIND. Then
 *	metric_prepare() may narrow it to the kinds that have all of its events
 * @label: the name to print, which says if it is for one kind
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
	unsigned int kinds;
	const char *label;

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
 *
 * On a hybrid, a name has a metric for each kind of core that defines it.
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
 * metrics_find_topdown() - get the metrics of one level of top-down, or exit
 * @level: the level, from 1
 *
 * Return: ours, or for a level that we lack, the tables'.
 */
struct metrics metrics_find_topdown(unsigned int level);

/**
 * metric_prepare() - compile a metric, and find out whether it can be had here
 * @metric: the metric
 * @conditions: how it would be counted. They must be the same in every call, and have
 *	one of its kinds of core
 */
void metric_prepare(struct metric *metric, const struct conditions *conditions);

#endif /* METRICS_METRICS_H */
