// SPDX-License-Identifier: MIT
/* The report as CSV, by RFC 4180. Documentation/command.md lists the columns. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stat/counts.h"
#include "stat/metrics.h"
#include "stat/report.h"
#include "target/notes.h"
#include "target/target.h"
#include "util/alloc.h"
#include "util/utf8.h"

/*
 * Every record names the target. With a record for each process or CPU, a list
 * of them that is longer than this is replaced by its length.
 */
#define MAX_LISTED 32

enum column {
	TYPE,
	ELAPSED,
	TARGET,
	CPU,
	PID,
	TID,
	THREAD,
	EVENT,
	COUNT,
	RAW,
	SHARE,
	STDDEV,
	METRIC,
	UNIT,
	CPU_TIME,
	USER_TIME,
	SYSTEM_TIME,
	NOTES,
	NR_COLUMNS
};

static const char *const titles[NR_COLUMNS] = {
	"type",	  "elapsed", "target",	 "cpu",	      "pid",	     "tid",
	"thread", "event",   "count",	 "raw",	      "share",	     "stddev",
	"metric", "unit",    "cpu_time", "user_time", "system_time", "notes",
};

static void put_field(const char *text, char separator, FILE *out)
{
	/* An apostrophe keeps a spreadsheet from running a name as a formula. */
	bool formula = *text && strchr("=+-@\t\r", *text);

	if (!formula && !strchr(text, separator) && !strpbrk(text, "\"\r\n")) {
		fputs(text, out);
		return;
	}
	fputs(formula ? "\"'" : "\"", out);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', out);
		fputc(*text, out);
	}
	fputc('"', out);
}

static void put_record(const char *const *fields, char separator, FILE *out)
{
	for (int i = 0; i < NR_COLUMNS; i++) {
		put_field(fields[i] ?: "", separator, out);
		fputc(i + 1 < NR_COLUMNS ? separator : '\n', out);
	}
}

static char *join_notes(const struct notes *notes)
{
	size_t size;
	char *all;
	FILE *out = memstream_open(&all, &size);

	for (size_t i = 0; i < notes->count; i++)
		fprintf(out, "%s%s", i ? " " : "", notes->list[i]);
	memstream_close(out);
	return all;
}

static char *name_target(const struct report *report)
{
	const struct target *target = report->target;
	const struct row *row = report->rows.list;
	size_t listed = 1;

	if (report->rows.count && (row->thread.id || row->cpu >= 0) &&
	    !target_is_command(target))
		for (const char *c = target->name; *c; c++)
			listed += *c == ',';
	if (listed > MAX_LISTED)
		return xasprintf("%zu %s", target->nr_contexts,
				 target->attached ? "processes" : "CPUs");
	return utf8_sanitize(target->name, strlen(target->name));
}

static void put_count(const struct report *report, const char *target,
		      const struct row *row, size_t i, bool with_notes,
		      FILE *out)
{
	const struct reading *reading = &row->readings[i];
	const char *event = report->events->list[i].name;
	const char *comm = row->thread.comm;
	char *fields[NR_COLUMNS] = {
		[TYPE] = xasprintf(report->interval ? "interval" : "total"),
		[ELAPSED] = xasprintf("%.9f", seconds(report->elapsed)),
		[TARGET] = xasprintf("%s", target),
		[EVENT] = utf8_sanitize(event, strlen(event)),
		[RAW] = xasprintf("%" PRIu64, reading->raw),
		[SHARE] = xasprintf("%.6f", reading_share(reading)),
		[CPU_TIME] = xasprintf("%.9f", seconds(row->cpu_time)),
		[NOTES] = with_notes ? join_notes(&report->notes) : NULL,
	};
	double value;

	if (row->cpu >= 0)
		fields[CPU] = xasprintf("%d", row->cpu);
	if (row->thread.id) {
		fields[PID] = xasprintf("%u", row->thread.pid);
		fields[TID] = xasprintf("%u", row->thread.tid);
		fields[THREAD] =
			utf8_sanitize(comm,
				      strnlen(comm, sizeof(row->thread.comm)));
	}
	if (reading_is_counted(reading))
		fields[COUNT] = xasprintf("%" PRIu64, reading->count);
	if (report->runs > 1)
		fields[STDDEV] = xasprintf("%.3f", reading->stddev);
	if (metric_value(report->metrics, i, row, &value)) {
		fields[METRIC] = xasprintf("%.6f", value);
		fields[UNIT] = xasprintf("%s", report->metrics[i].unit);
	}
	if (report->has_usage) {
		fields[USER_TIME] = xasprintf("%.6f", seconds(report->user));
		fields[SYSTEM_TIME] =
			xasprintf("%.6f", seconds(report->system));
	}

	put_record((const char *const *)fields, report->separator, out);
	for (int n = 0; n < NR_COLUMNS; n++)
		free(fields[n]);
}

void report_csv(const struct report *report, FILE *out)
{
	char *target = name_target(report);
	bool with_notes = true;

	if (report->first)
		put_record(titles, report->separator, out);
	for (size_t n = 0; n < report->rows.count; n++) {
		for (size_t i = 0; i < report->events->count; i++) {
			if (!report->rows.list[n].readings[i].present)
				continue;
			put_count(report, target, &report->rows.list[n], i,
				  with_notes, out);
			with_notes = false;
		}
	}
	free(target);
}
