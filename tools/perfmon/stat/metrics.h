/* SPDX-License-Identifier: MIT */
/*
 * Metrics are ratios that are derived from the counts, such as instructions per
 * cycle.
 */
#ifndef STAT_METRICS_H
#define STAT_METRICS_H

#include <stdbool.h>

#include "events/events.h"
#include "stat/counts.h"

/**
 * struct metric - how to compute the ratio that is shown beside one event
 * @unit: the words after the value, such as "instructions per cycle"
 * @factor: the number that the event's count is multiplied by
 * @divisor: the index of the event whose count it is divided by, or -1 to
 *	divide by the CPU time in nanoseconds
 */
struct metric {
	const char *unit;
	double factor;
	int divisor;
};

/**
 * metrics_choose() - choose the most useful metric for each event
 * @events: the events
 *
 * Return: a new array, with one metric for each event.
 */
struct metric *metrics_choose(const struct events *events);

/**
 * metric_value() - compute one event's metric
 * @metrics: the result of metrics_choose()
 * @i: the index of the event
 * @row: the readings to compute it from
 * @value: receives the value
 *
 * Return: false if either event has not been counted everywhere, or the divisor
 * is 0.
 */
bool metric_value(const struct metric *metrics, size_t i, const struct row *row,
		  double *value);

#endif /* STAT_METRICS_H */
