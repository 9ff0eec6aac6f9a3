// SPDX-License-Identifier: MIT
/* Read the report of a process that made marks. */
#include <inttypes.h>

#include "reports/fields.h"
#include "reports/kinds.h"
#include "target/notes.h"
#include "util/alloc.h"

/* These losses may be any region's. Each region counts its own short passes. */
static const char *const short_notes[] = {
	SHORT_COUNTS_PREFIX ": threads",
	"Marks that were ignored",
	NULL,
};

/* Return: a string that names the process, as a minimum or a maximum gives it. */
static json_t *identify(struct saved_report *report, const json_t *root)
{
	const char *host = need_text(report, root, "host");
	uint64_t pid = need_integer(report, root, "pid", 0, INT64_MAX);
	json_t *whose;

	if (json_object_get(root, "rank")) {
		uint64_t rank =
			need_integer(report, root, "rank", 0, INT64_MAX);

		saved_report_add_rank(report, rank);
		whose = json_sprintf("rank %" PRIu64, rank);
	} else {
		whose = json_sprintf("%s:%" PRIu64, host, pid);
	}
	report->process = xasprintf("%s %s %" PRIu64 " %s",
				    json_string_value(allocated(whose)), host,
				    pid, need_text(report, root, "started"));
	return whose;
}

/*
 * Two regions whose names differ only in bytes that are not UTF-8 have one name in
 * the report, and are added up.
 */
static void add_region(struct saved_report *report, const json_t *row,
		       json_t *whose, bool is_short)
{
	struct region *region =
		region_get(report, need_text(report, row, "name"));
	const json_t *counts = need_list(report, row, "counts", JSON_OBJECT);
	const json_t *time = need(report, row, "time", JSON_OBJECT);
	uint64_t passes = need_integer(report, row, "passes", 1, INT64_MAX);
	struct figure part = { .what = region->calls.what, .is_counted = true };

	part.total = need_integer(report, row, "calls", 1, INT64_MAX);
	figure_add_part(&region->calls, &part, whose);

	part.what = region->time.what;
	part.total = need_number(report, time, "total");
	take_spread(report, time, "stddev", passes, &part);
	figure_add_part(&region->time, &part, whose);

	for (size_t i = 0; i < json_array_size(counts); i++) {
		const json_t *count = json_array_get(counts, i);
		/* On a hybrid, a count may say for itself whether it is short. */
		const json_t *says =
			json_object_get(count, "short_passes") ? count : row;
		struct figure *figure;

		part.is_short = need_integer(report, says, "short_passes", 0,
					     INT64_MAX) ||
				is_short;
		part.what = need_quantity(report, count);
		part.total = need_number(report, count, "count");
		take_spread(report, count, "stddev", passes, &part);
		figure = figure_get(&region->counts, &part.what);
		/* An event that the list has twice is taken once for each row. */
		if (figure->parts < region->calls.parts)
			figure_add_part(figure, &part, whose);
	}
}

void read_marks_report(struct saved_report *report, const json_t *root)
{
	const json_t *regions = need_list(report, root, "regions", JSON_OBJECT);
	bool is_short =
		take_single_header(report, root, "program", short_notes);
	json_t *whose = identify(report, root);

	report->kind = REPORT_MARKS;
	for (size_t i = 0; i < json_array_size(regions); i++)
		add_region(report, json_array_get(regions, i), whose, is_short);
	json_decref(whose);
}
