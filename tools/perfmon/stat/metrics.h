/* SPDX-License-Identifier: MIT */
/* Figures derived from the counts, such as instructions per cycle. */
#ifndef STAT_METRICS_H
#define STAT_METRICS_H

#include <stdbool.h>

#include "events/events.h"
#include "stat/counts.h"

/**
 * struct metric - what is shown beside one event
 * @unit: such as "instructions per cycle"
 * @factor: the count is multiplied by this
 * @divisor: and divided by this event's count; -1 for the CPU time
 */
struct metric {
	const char *unit;
	double factor;
	int divisor;
};

/* Return: one for each event. */
struct metric *metrics_choose(const struct events *events);

/* Return: false if @row lacks what the metric of event @i needs. */
bool metric_value(const struct metric *metrics, size_t i, const struct row *row,
		  double *value);

#endif /* STAT_METRICS_H */
