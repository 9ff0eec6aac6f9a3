// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdlib.h>

#include "merge/sum.h"
#include "reports/map.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/format.h"

#define METRICS_NOTE "Metrics do not add up, and are left out."

/* A file that is named twice, or a copy of one, would be counted twice. */
static void check_process(struct sum *sum, const struct saved_report *more)
{
	const json_t *earlier = json_object_get(sum->processes, more->process);

	if (earlier)
		die("%s and %s are reports of the same process",
		    json_string_value(earlier), more->path);
	map_set(&sum->processes, more->process,
		json_string_nocheck(more->path));
}

static void add_region(struct region *region, const struct region *more)
{
	figure_add(&region->calls, &more->calls);
	figure_add(&region->time, &more->time);
	for (size_t i = 0; i < more->counts.count; i++) {
		const struct figure *count = &more->counts.list[i];

		figure_add(figure_get(&region->counts, &count->what), count);
	}
}

void sum_add(struct sum *sum, const struct saved_report *more)
{
	struct saved_report *report = &sum->report;
	const char *key;
	json_t *value;
	size_t at;

	if (more->process)
		check_process(sum, more);
	report->reports += more->reports;
	json_array_foreach(more->ranks, at, value)
		saved_report_add_rank(report, json_integer_value(value));
	json_object_foreach(more->pmus, key, value)
		map_set(&report->pmus, key, json_true());
	/* A note on an earlier sum's reports as a whole is made anew. */
	json_object_foreach(more->notes, key, value)
		if (json_integer_value(value))
			map_count(&report->notes, key,
				  json_integer_value(value));
	if (more->has_metrics)
		map_count(&report->notes, METRICS_NOTE, 1);
	for (size_t i = 0; i < more->nr_regions; i++)
		add_region(region_get(report, more->regions[i].name),
			   &more->regions[i]);
}

/* A note on the reports as a whole belongs to none of them. */
static void add_own_note(struct sum *sum, char *note)
{
	map_count(&sum->report.notes, note, 0);
	free(note);
}

static void check_ranks(struct sum *sum)
{
	size_t nr_reports = json_array_size(sum->report.ranks), nr_ranks;
	json_t *distinct = NULL;
	uint64_t highest = 0;

	for (size_t i = 0; i < nr_reports; i++) {
		uint64_t rank = json_integer_value(
			json_array_get(sum->report.ranks, i));

		map_set(&distinct, with_commas(rank), json_true());
		highest = rank > highest ? rank : highest;
	}
	nr_ranks = json_object_size(distinct);
	json_decref(distinct);

	if (nr_ranks && nr_ranks <= highest)
		add_own_note(sum, xasprintf("Of the ranks 0 to %" PRIu64
					    ", only %zu have a report.",
					    highest, nr_ranks));
	if (nr_reports > nr_ranks)
		add_own_note(
			sum,
			xasprintf(
				"Reports that have the rank of another: %zu. They are of its children, or of another run.",
				nr_reports - nr_ranks));
}

void sum_finish(struct sum *sum)
{
	check_ranks(sum);
	if (json_object_size(sum->report.pmus) > 1)
		add_own_note(
			sum,
			xasprintf(
				"The reports are from %zu kinds of processor, on which an event may differ.",
				json_object_size(sum->report.pmus)));
}
