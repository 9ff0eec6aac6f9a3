// SPDX-License-Identifier: MIT
#include <math.h>

#include "repeat.h"

struct figure_series {
	struct series count, raw, running, enabled;
};

static uint64_t mean(const struct series *series)
{
	return series->mean + 0.5L;
}

static double stddev(const struct series *series)
{
	return series->count > 1 ?
		       sqrtl(series->squares / (series->count - 1)) :
		       0;
}

/* Add *@value, and replace it with the mean. */
static void blend(struct series *series, uint64_t *value)
{
	long double before = *value - series->mean;

	series->mean += before / ++series->count;
	series->squares += before * (*value - series->mean);
	*value = mean(series);
}

static void blend_figure(struct figure_series *series, struct figure *figure)
{
	/* A run in which the event had no turn says nothing about it. */
	if (figure_counted(figure))
		blend(&series->count, &figure->count);
	else
		figure->count = mean(&series->count);
	figure->stddev = stddev(&series->count);
	blend(&series->raw, &figure->raw);
	blend(&series->running, &figure->running);
	blend(&series->enabled, &figure->enabled);
}

void repeat_add(struct repeat *repeat, struct report *report)
{
	size_t nr_rows = report->rows.count, nr_events = report->events->count;

	if (!repeat->figures) {
		repeat->cpu_times =
			xcalloc(nr_rows, sizeof(*repeat->cpu_times));
		repeat->figures =
			xcalloc(nr_rows * nr_events, sizeof(*repeat->figures));
	}
	blend(&repeat->elapsed, &report->elapsed);
	blend(&repeat->user, &report->user);
	blend(&repeat->system, &report->system);
	report->elapsed_stddev = stddev(&repeat->elapsed);
	report->runs = repeat->elapsed.count;

	for (size_t n = 0; n < nr_rows; n++) {
		struct row *row = &report->rows.list[n];

		blend(&repeat->cpu_times[n], &row->cpu_time);
		for (size_t i = 0; i < nr_events; i++)
			blend_figure(&repeat->figures[n * nr_events + i],
				     &row->figures[i]);
	}
}
