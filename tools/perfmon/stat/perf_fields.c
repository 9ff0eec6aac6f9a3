// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "stat/perf_fields.h"
#include "util/alloc.h"
#include "util/utf8.h"

/* @text has no control characters. */
static void put_string(const char *text, FILE *out)
{
	fputc('"', out);
	for (; *text; text++)
		fprintf(out, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
	fputc('"', out);
}

static void start_field(struct perf_line *line, const char *key)
{
	if (line->has_fields)
		fputs(line->is_json ? ", " : line->report->o->separator,
		      line->out);
	line->has_fields = true;
	if (line->is_json) {
		char *clean = utf8_printable(key, strlen(key));

		put_string(clean, line->out);
		fputs(" : ", line->out);
		free(clean);
	}
}

void perf_number(struct perf_line *line, const char *key, char *text)
{
	start_field(line, key);
	fputs(text, line->out);
	free(text);
}

void perf_text(struct perf_line *line, const char *key, const char *text)
{
	char *clean = utf8_printable(text, strlen(text));

	start_field(line, key);
	if (line->is_json)
		put_string(clean, line->out);
	else
		fputs(clean, line->out);
	free(clean);
}

static void put_time(struct perf_line *line)
{
	const struct report *report = line->report;
	const struct stat_options *o = report->o;

	if (report->interval)
		perf_number(
			line, "interval",
			xasprintf("%*" PRIu64 ".%09" PRIu64,
				  line->is_json ? 0 : 6,
				  (uint64_t)(report->elapsed / NSEC_PER_SEC),
				  (uint64_t)(report->elapsed % NSEC_PER_SEC)));
	else if (!line->is_json && o->summary && !o->no_csv_summary)
		perf_number(line, "", xasprintf("%16s", "summary"));
}

/* perf's CSV has no quotes, and a thread must not be able to add fields by its name. */
static void mask_separators(char *name, size_t length, const char *separator)
{
	char *at = name;

	while ((at = strstr(at, separator)) && at < name + length)
		*at++ = '?';
}

static void put_place(struct perf_line *line, const struct row *row, size_t i)
{
	const struct stat_options *o = line->report->o;
	char *label = place_label(&row->place, o->split);

	if (o->split == SPLIT_THREAD && !line->is_json)
		mask_separators(label, strrchr(label, '-') - label,
				o->separator);
	perf_text(line, split_name(o->split),
		  o->split == SPLIT_CPU && line->is_json ?
			  label + strlen("CPU") :
			  label);
	if (o->split >= SPLIT_CORE)
		perf_number(line, "aggregate-number",
			    xasprintf("%u", row->readings[i].parts));
	free(label);
}

struct perf_line perf_line_start(const struct report *report,
				 const struct row *row, size_t i, FILE *out)
{
	struct perf_line line = { report, out,
				  report->o->format == FORMAT_PERF_JSON,
				  false };

	if (line.is_json)
		fputc('{', out);
	put_time(&line);
	if (report->o->split)
		put_place(&line, row, i);
	return line;
}

void perf_line_end(const struct perf_line *line)
{
	fputs(line->is_json ? "}\n" : "\n", line->out);
}
