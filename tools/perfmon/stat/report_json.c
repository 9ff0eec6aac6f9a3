// SPDX-License-Identifier: MIT
/* The report as one line of JSON. Documentation/command.md lists the keys. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "machine/pmu.h"
#include "stat/counts.h"
#include "stat/metrics.h"
#include "stat/report.h"
#include "target/notes.h"
#include "util/json.h"

static void put_integer(json_t *object, const char *key, uint64_t value)
{
	json_object_set_new(object, key, json_integer(value));
}

static void put_real(json_t *object, const char *key, double value)
{
	json_object_set_new(object, key, json_real(value));
}

static json_t *pack_count(const struct report *report, const struct row *row,
			  size_t i)
{
	const struct reading *reading = &row->readings[i];
	const char *name = report->events->list[i].name;
	const struct pfarg_member *thread = &row->thread;
	json_t *count = json_object();
	double value;

	if (row->cpu >= 0)
		put_integer(count, "cpu", row->cpu);
	if (thread->id) {
		put_integer(count, "pid", thread->pid);
		put_integer(count, "tid", thread->tid);
		json_object_set_new(count, "thread",
				    pack_text(thread->comm,
					      sizeof(thread->comm)));
	}
	json_object_set_new(count, "event", pack_text(name, strlen(name)));
	json_object_set_new(count, "count",
			    reading_is_counted(reading) ?
				    json_integer(reading->count) :
				    json_null());
	put_integer(count, "raw", reading->raw);
	put_real(count, "share", reading_share(reading));
	if (report->runs > 1)
		put_real(count, "stddev", reading->stddev);
	if (metric_value(report->metrics, i, row, &value)) {
		put_real(count, "metric", value);
		json_object_set_new(count, "unit",
				    json_string(report->metrics[i].unit));
	}
	return count;
}

static void put_counts(json_t *root, const struct report *report)
{
	json_t *counts = json_array();
	uint64_t cpu_time = 0;

	for (size_t n = 0; n < report->rows.count; n++) {
		const struct row *row = &report->rows.list[n];

		cpu_time += row->cpu_time;
		for (size_t i = 0; i < report->events->count; i++)
			if (row->readings[i].present)
				json_array_append_new(
					counts, pack_count(report, row, i));
	}
	put_real(root, "cpu_time", seconds(cpu_time));
	json_object_set_new(root, "counts", counts);
}

static void put_notes(json_t *root, const struct notes *notes)
{
	json_t *array = json_array();

	for (size_t i = 0; i < notes->count; i++)
		json_array_append_new(array, json_string(notes->list[i]));
	json_object_set_new(root, "notes", array);
}

static void put_summary(json_t *root, const struct report *report)
{
	json_t *command = json_array();
	const char *name = report->target->name;
	char **word = report->target->command.argv;

	for (; word && *word; word++)
		json_array_append_new(command, pack_text(*word, strlen(*word)));

	json_object_set_new(root, "target", pack_text(name, strlen(name)));
	json_object_set_new(root, "command", command);
	json_object_set_new(root, "pmu", json_string(pmu_name()));
	put_notes(root, &report->notes);
	put_integer(root, "runs", report->runs);
	if (report->runs > 1)
		put_real(root, "elapsed_stddev",
			 seconds(report->elapsed_stddev));
	if (report->has_usage) {
		put_real(root, "user_time", seconds(report->user));
		put_real(root, "system_time", seconds(report->system));
	}
}

void report_json(const struct report *report, FILE *out)
{
	json_t *root = document_new();

	json_object_set_new(root, "type",
			    json_string(report->interval ? "interval" :
							   "total"));
	if (!report->interval)
		put_summary(root, report);
	else if (report->notes.count)
		put_notes(root, &report->notes);
	put_real(root, "elapsed", seconds(report->elapsed));
	put_counts(root, report);
	document_print(root, out);
}
