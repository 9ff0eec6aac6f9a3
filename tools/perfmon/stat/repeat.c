// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "stat/counts.h"
#include "stat/repeat.h"
#include "stat/report.h"
#include "target/notes.h"
#include "target/shortfall.h"
#include "util/alloc.h"

struct reading_series {
	struct series count, raw, running, enabled, elsewhere;
	unsigned int parts;
	bool partial;
	bool present;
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

static void add(struct series *series, uint64_t value)
{
	long double before = value - series->mean;

	series->mean += before / ++series->count;
	series->squares += before * (value - series->mean);
}

static void add_reading(struct reading_series *series,
			const struct reading *reading)
{
	/* A run in which the event never had a counter must not lower the mean. */
	if (reading_is_counted(reading)) {
		add(&series->count, reading->count);
		series->partial |= reading->partial;
	}
	add(&series->raw, reading->raw);
	add(&series->running, reading->running);
	add(&series->enabled, reading->enabled);
	add(&series->elsewhere, reading->elsewhere);
	series->parts = reading->parts;
	series->present |= reading->present;
}

/*
 * Discard the earlier runs, and take the means over runs that end with
 * @outcome.
 */
static void restart_series(struct repeat *repeat, const struct report *report,
			   enum outcome outcome)
{
	size_t nr_rows = report->rows.count;

	free(repeat->cpu_times);
	free(repeat->readings);
	*repeat = (struct repeat){
		.runs = repeat->runs,
		.best = outcome,
		.cpu_times = xcalloc(nr_rows, sizeof(*repeat->cpu_times)),
		.readings = xcalloc(nr_rows * report->selection->count,
				    sizeof(*repeat->readings)),
	};
}

void repeat_add(struct repeat *repeat, const struct report *report,
		enum outcome outcome)
{
	size_t nr_events = report->selection->count;

	repeat->runs++;
	if (outcome < repeat->best)
		return;
	/*
	 * Interrupted runs differ in length, so their mean would say nothing.
	 * As long as there is no other kind of run, only the latest is kept.
	 */
	if (outcome > repeat->best || outcome == RUN_INTERRUPTED)
		restart_series(repeat, report, outcome);

	repeat->status = report->status;
	shortfall_add(&repeat->shortfall, &report->o->target);
	add(&repeat->elapsed, report->elapsed);
	add(&repeat->duration, report->duration);
	add(&repeat->user, report->user);
	add(&repeat->system, report->system);
	for (size_t n = 0; n < report->rows.count; n++) {
		const struct row *row = &report->rows.list[n];

		add(&repeat->cpu_times[n], row->cpu_time);
		for (size_t i = 0; i < nr_events; i++)
			add_reading(&repeat->readings[n * nr_events + i],
				    &row->readings[i]);
	}
}

static struct reading mean_reading(const struct reading_series *series)
{
	return (struct reading){
		.count = mean(&series->count),
		.raw = mean(&series->raw),
		.running = mean(&series->running),
		.enabled = mean(&series->enabled),
		.elsewhere = mean(&series->elsewhere),
		.stddev = stddev(&series->count),
		.parts = series->parts,
		.counted = series->count.count,
		.partial = series->partial || !series->count.count,
		.present = series->present,
	};
}

static void note_left_out(const struct repeat *repeat, struct notes *notes)
{
	unsigned int left_out = repeat->runs - repeat->elapsed.count;

	if (left_out && repeat->best == RUN_INTERRUPTED)
		notes_add(
			notes,
			"None of the %u runs was whole, so these are the counts of the last alone.",
			repeat->runs);
	else if (left_out)
		notes_add(
			notes,
			"The mean leaves out %u of the %u runs, which failed or were cut short.",
			left_out, repeat->runs);
}

void repeat_finish(const struct repeat *repeat, struct report *report)
{
	size_t nr_events = report->selection->count;

	report->status = repeat->status;
	report->runs = repeat->elapsed.count;
	report->elapsed = mean(&repeat->elapsed);
	report->elapsed_stddev = stddev(&repeat->elapsed);
	report->duration = mean(&repeat->duration);
	report->user = mean(&repeat->user);
	report->system = mean(&repeat->system);
	for (size_t n = 0; n < report->rows.count; n++) {
		struct row *row = &report->rows.list[n];

		row->cpu_time = mean(&repeat->cpu_times[n]);
		for (size_t i = 0; i < nr_events; i++)
			row->readings[i] = mean_reading(
				&repeat->readings[n * nr_events + i]);
	}
	note_left_out(repeat, &report->notes);
}
