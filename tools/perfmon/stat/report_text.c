// SPDX-License-Identifier: MIT
/* The report for people, laid out like perf's. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "events/events.h"
#include "stat/counts.h"
#include "stat/metrics.h"
#include "stat/report.h"
#include "util/alloc.h"
#include "util/format.h"
#include "util/share.h"
#include "util/utf8.h"

#define COUNT_WIDTH  18
#define NAME_WIDTH   20
#define UNIT_WIDTH   22
#define METRIC_WIDTH (UNIT_WIDTH + 12)
#define THREAD_WIDTH 23

/**
 * struct line - a line of columns that is being printed
 * @out: the stream to print on
 * @blanks: the number of spaces to print before the next column. They are held
 *	back so that a line never ends in spaces
 */
struct line {
	FILE *out;
	int blanks;
};

/*
 * Print @text in a column, and free it. A negative @width aligns it to the
 * left.
 */
static void column(struct line *line, int width, char *text)
{
	char *clean = utf8_printable(text, strlen(text));
	int padding = MAX(abs(width) - (int)utf8_width(clean), 0);

	fprintf(line->out, "%*s%s", line->blanks + (width > 0 ? padding : 0),
		"", clean);
	line->blanks = 2 + (width < 0 ? padding : 0);
	free(clean);
	free(text);
}

/* As in perf, the spread is the standard error of the mean. */
static void spread(struct line *line, const struct report *report, double mean,
		   double stddev)
{
	if (report->runs > 1)
		column(line, 0,
		       xasprintf("( +- %5.2f%% )",
				 mean ? 100 * stddev / sqrt(report->runs) /
						 mean :
					0));
}

static struct line start_line(const struct report *report,
			      const struct row *row, FILE *out)
{
	struct line line = { out, 0 };

	if (report->interval)
		column(&line, 10, xasprintf("%.3f", seconds(report->elapsed)));
	if (row->cpu >= 0)
		column(&line, -7, xasprintf("CPU%d", row->cpu));
	if (row->thread.id)
		column(&line, THREAD_WIDTH,
		       xasprintf("%.16s-%u", row->thread.comm,
				 row->thread.tid));
	return line;
}

static void print_event(const struct report *report, const struct row *row,
			size_t i, int name_width, FILE *out)
{
	const struct reading *reading = &row->readings[i];
	struct line line = start_line(report, row, out);
	double value;

	column(&line, COUNT_WIDTH,
	       xasprintf("%s", reading_is_counted(reading) ?
				       with_commas(reading->count) :
				       "<not counted>"));
	column(&line, -name_width,
	       xasprintf("%s", report->events->list[i].name));
	if (metric_value(report->metrics, i, row, &value))
		column(&line, -METRIC_WIDTH,
		       xasprintf("# %9.2f %s", value, report->metrics[i].unit));
	else
		line.blanks += METRIC_WIDTH + 2;
	spread(&line, report, reading->count, reading->stddev);
	if (report->events->nr_sets > 1 || reading_share(reading) < 1)
		column(&line, 0,
		       xasprintf("(%.2f%%)",
				 share_percent(reading_share(reading))));
	fputc('\n', out);
}

static struct line time_line(FILE *out, uint64_t ns, const char *what,
			     int name_width)
{
	struct line line = { out, 0 };

	column(&line, COUNT_WIDTH, xasprintf("%.6f", seconds(ns)));
	column(&line, -name_width, xasprintf("seconds %s", what));
	return line;
}

static void print_times(const struct report *report, int name_width, FILE *out)
{
	uint64_t cpu_time = 0;
	struct line line;

	for (size_t i = 0; i < report->rows.count; i++)
		cpu_time += report->rows.list[i].cpu_time;

	fputc('\n', out);
	line = time_line(out, report->elapsed, "elapsed", name_width);
	line.blanks += METRIC_WIDTH + 2;
	spread(&line, report, report->elapsed, report->elapsed_stddev);
	fputc('\n', out);
	line = time_line(out, cpu_time, "of CPU time", name_width);
	column(&line, 0,
	       xasprintf("# %9.2f CPUs", (double)cpu_time / report->elapsed));
	fputc('\n', out);
	if (report->has_usage) {
		time_line(out, report->user, "user", 0);
		fputc('\n', out);
		time_line(out, report->system, "system", 0);
		fputc('\n', out);
	}
	fputc('\n', out);
}

static void print_title(const struct report *report, FILE *out)
{
	const char *target = report->target->name;
	char *name = utf8_printable(target, strlen(target));

	fprintf(out, "\nCounts for %s", name);
	if (report->runs > 1)
		fprintf(out, " (mean of %u runs)", report->runs);
	fputs(":\n\n", out);
	free(name);
}

void report_text(const struct report *report, FILE *out)
{
	const struct events *events = report->events;
	int name_width = NAME_WIDTH;

	for (size_t i = 0; i < events->count; i++)
		name_width =
			MAX(name_width, (int)utf8_width(events->list[i].name));

	if (!report->interval)
		print_title(report, out);
	else if (report->first)
		fputs("#  seconds\n", out);

	for (size_t n = 0; n < report->rows.count; n++) {
		const struct row *row = &report->rows.list[n];

		/*
		 * Leave out threads that slept through the interval, as most of
		 * a server's do.
		 */
		if (report->interval && row->thread.id && !row->cpu_time)
			continue;
		for (size_t i = 0; i < events->count; i++)
			if (row->readings[i].present)
				print_event(report, row, i, name_width, out);
	}

	if (!report->interval)
		print_times(report, name_width, out);
	/*
	 * Between intervals, a note starts with "#", so that scripts can skip
	 * it.
	 */
	for (size_t i = 0; i < report->notes.count; i++)
		if (report->interval)
			fprintf(out, "# %s\n", report->notes.list[i]);
		else
			print_wrapped(report->notes.list[i], 0, out);
}
