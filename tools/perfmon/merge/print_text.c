// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "merge/print.h"
#include "util/base.h"
#include "util/format.h"
#include "util/utf8.h"

#define NUMBER_WIDTH 17

/* Many ranks' notes differ only in a number. The rest are in the JSON. */
#define MAX_NOTES 20

static void print_name(const char *before, const char *name, FILE *out)
{
	char *clean = utf8_printable(name, strlen(name));

	fprintf(out, "%s%s", before, clean);
	free(clean);
}

static void print_number(figure_t value, bool is_count, FILE *out)
{
	if (!is_count)
		fprintf(out, " %*.9Lf", NUMBER_WIDTH, value);
	else if (value < 0x1p64L - 1)
		fprintf(out, " %*s", NUMBER_WIDTH,
			with_commas((uint64_t)roundl(value)));
	else
		fprintf(out, " %*.9Le", NUMBER_WIDTH, value);
}

static void print_row(const struct region *region, const char *name,
		      const struct spread *s, FILE *out)
{
	bool is_count = s != &region->time;

	print_number(s->total, is_count, out);
	print_number(s->min, is_count, out);
	print_number(s->total / s->reports, is_count, out);
	print_number(s->max, is_count, out);
	print_name("  ", name, out);
	if (s->min != s->max) {
		print_name("  (least: ", s->min_of, out);
		print_name("; most: ", s->max_of, out);
		fputc(')', out);
	}
	if (s->reports != region->calls.reports)
		fprintf(out, "  (only in %s)", with_commas(s->reports));
	if (s->inexact)
		fprintf(out, "  (short or estimated in %s)",
			with_commas(s->inexact));
	fputc('\n', out);
}

static void print_region(const struct sum *sum, const struct region *region,
			 FILE *out)
{
	print_name("\n", region->name, out);
	if (region->calls.reports != sum->reports)
		fprintf(out, "  (only in %s)",
			with_commas(region->calls.reports));
	fputc('\n', out);
	print_row(region, "calls", &region->calls, out);
	print_row(region, "seconds", &region->time, out);
	for (size_t i = 0; i < region->nr_counts; i++)
		print_row(region, region->counts[i].event,
			  &region->counts[i].spread, out);
}

/* The notes on the reports as a whole come last, and are never left out. */
static void print_notes(const struct sum *sum, FILE *out)
{
	size_t shown = 0;
	const char *note;
	json_t *value;

	if (json_object_size(sum->notes))
		fputc('\n', out);
	json_object_foreach(sum->notes, note, value) {
		uint64_t reports = json_integer_value(value);

		if (reports && ++shown > MAX_NOTES)
			continue;
		if (reports)
			fprintf(out, "In %s of them: ", with_commas(reports));
		print_name("", note, out);
		fputc('\n', out);
	}
	if (shown > MAX_NOTES)
		fprintf(out, "--json has %s more notes.\n",
			with_commas(shown - MAX_NOTES));
}

void print_sum_text(const struct sum *sum, FILE *out)
{
	fprintf(out, "The sum of %s report%s:\n\n", with_commas(sum->reports),
		sum->reports == 1 ? "" : "s");
	fprintf(out, " %*s %*s %*s %*s\n", NUMBER_WIDTH, "total", NUMBER_WIDTH,
		"minimum", NUMBER_WIDTH, "mean", NUMBER_WIDTH, "maximum");
	for (size_t i = 0; i < sum->nr_regions; i++)
		print_region(sum, &sum->regions[i], out);
	print_notes(sum, out);
}
