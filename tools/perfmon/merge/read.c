// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <meter/text/json.h>

#include "merge/read.h"
#include "target/notes.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/utf8.h"

/* The counts of "perfmon stat" go under this name. */
#define WHOLE_RUN "(whole run)"

/* No count and no time comes near this, and sums of such numbers stay finite. */
#define MAX_FIGURE 1e30

/**
 * struct source - one report
 * @sum: the sum that it is being added to
 * @path: its file
 * @label: whose it is, as a minimum or a maximum names it. It lasts for ever
 */
struct source {
	struct sum *sum;
	const char *path;
	const char *label;
};

/* Return: the value of @key in @object. It exits if that is not of this @type. */
static json_t *need(const struct source *from, const json_t *object,
		    const char *key, json_type type)
{
	json_t *value = json_object_get(object, key);

	if (!value || json_typeof(value) != type)
		die("%s is damaged: \"%s\" is missing, or of the wrong type",
		    from->path, key);
	return value;
}

static const char *need_text(const struct source *from, const json_t *object,
			     const char *key)
{
	return json_string_value(need(from, object, key, JSON_STRING));
}

/* A double would round a count above 2^53. */
static figure_t need_number(const struct source *from, const json_t *object,
			    const char *key)
{
	const json_t *value = json_object_get(object, key);
	figure_t number;

	if (json_is_integer(value))
		number = json_integer_value(value);
	else
		number = json_real_value(need(from, object, key, JSON_REAL));
	if (number < 0 || number > MAX_FIGURE)
		die("%s is damaged: \"%s\" is out of range", from->path, key);
	return number;
}

static uint64_t need_integer(const struct source *from, const json_t *object,
			     const char *key)
{
	need(from, object, key, JSON_INTEGER);
	return (uint64_t)need_number(from, object, key);
}

static void add_value(const struct source *from, struct spread *spread,
		      figure_t value, bool is_inexact)
{
	spread_add(spread, &(struct spread){ 1, is_inexact, value, value, value,
					     from->label, from->label });
}

static void add_notes(const struct source *from, const json_t *report)
{
	const json_t *notes = need(from, report, "notes", JSON_ARRAY);

	for (size_t i = 0; i < json_array_size(notes); i++)
		sum_add_note(from->sum,
			     json_string_value(json_array_get(notes, i)) ?: "",
			     1);
	map_set(&from->sum->pmus, need_text(from, report, "pmu"), json_true());
	from->sum->reports++;
}

/* A file that is named twice, or a copy of one, would be counted twice. */
static void identify_process(struct source *from, const json_t *report)
{
	const char *host = need_text(from, report, "host");
	uint64_t pid = need_integer(from, report, "pid");
	const json_t *earlier;
	char *key;

	if (json_object_get(report, "rank")) {
		uint64_t rank = need_integer(from, report, "rank");

		sum_add_rank(from->sum, rank);
		from->label = xasprintf("rank %" PRIu64, rank);
	} else {
		from->label = xasprintf("%s:%" PRIu64, host, pid);
	}

	key = xasprintf("%s %s %" PRIu64 " %s", from->label, host, pid,
			need_text(from, report, "started"));
	earlier = json_object_get(from->sum->processes, key);
	if (earlier)
		die("%s and %s are reports of the same process",
		    json_string_value(earlier), from->path);
	map_set(&from->sum->processes, key, json_string_nocheck(from->path));
	free(key);
}

static void add_marked_region(const struct source *from, const json_t *row)
{
	struct region *region =
		sum_region(from->sum, need_text(from, row, "name"));
	const json_t *counts = need(from, row, "counts", JSON_ARRAY);
	bool is_short = need_integer(from, row, "short_passes");

	add_value(from, &region->calls, need_number(from, row, "calls"), false);
	add_value(from, &region->time,
		  need_number(from, need(from, row, "time", JSON_OBJECT),
			      "total"),
		  false);
	for (size_t i = 0; i < json_array_size(counts); i++) {
		const json_t *count = json_array_get(counts, i);

		add_value(from,
			  region_count(region, need_text(from, count, "event")),
			  need_number(from, count, "count"), is_short);
	}
}

static void add_marks(struct source *from, const json_t *report)
{
	const json_t *regions = need(from, report, "regions", JSON_ARRAY);

	identify_process(from, report);
	add_notes(from, report);
	for (size_t i = 0; i < json_array_size(regions); i++)
		add_marked_region(from, json_array_get(regions, i));
}

/* Return: false if the list had this event twice, and this is its second count. */
static bool is_first_count(json_t **seen, const json_t *count,
			   const char *event)
{
	char *key = xasprintf("%lld %lld %s",
			      json_integer_value(json_object_get(count, "cpu")),
			      json_integer_value(json_object_get(count, "tid")),
			      event);
	bool is_first = !json_object_get(*seen, key);

	map_set(seen, key, json_true());
	free(key);
	return is_first;
}

/* With --per-thread or --per-cpu, an event's count is the sum of its rows. */
static void add_stat_counts(const struct source *from, const json_t *counts,
			    struct region *region, bool is_short)
{
	struct region own = { 0 };
	json_t *seen = NULL;

	for (size_t i = 0; i < json_array_size(counts); i++) {
		const json_t *count = json_array_get(counts, i);
		const char *event = need_text(from, count, "event");
		bool is_counted =
			!json_is_null(json_object_get(count, "count"));

		if (is_first_count(&seen, count, event))
			add_value(from, region_count(&own, event),
				  is_counted ?
					  need_number(from, count, "count") :
					  0,
				  !is_counted || need_number(from, count,
							     "share") < 1);
	}
	for (size_t i = 0; i < own.nr_counts; i++) {
		const struct spread *rows = &own.counts[i].spread;

		add_value(from, region_count(region, own.counts[i].event),
			  rows->total, is_short || rows->inexact);
		free(own.counts[i].event);
	}
	free(own.counts);
	json_decref(own.index);
	json_decref(seen);
}

static bool has_short_counts(const json_t *notes)
{
	for (size_t i = 0; i < json_array_size(notes); i++)
		if (strstr(json_string_value(json_array_get(notes, i)) ?: "",
			   SHORT_COUNTS_PREFIX))
			return true;
	return false;
}

static void add_stat(struct source *from, const json_t *report)
{
	struct region *region = sum_region(from->sum, WHOLE_RUN);

	from->label = utf8_sanitize(from->path, strlen(from->path));
	add_notes(from, report);
	add_value(from, &region->calls, 1, false);
	add_value(from, &region->time, need_number(from, report, "elapsed"),
		  false);
	add_stat_counts(from, need(from, report, "counts", JSON_ARRAY), region,
			has_short_counts(json_object_get(report, "notes")));
}

static void add_spread(const struct source *from, struct spread *spread,
		       const json_t *object, const char *total)
{
	const struct spread more = {
		.reports = need_integer(from, object, "reports"),
		.inexact = need_integer(from, object, "inexact"),
		.total = need_number(from, object, total),
		.min = need_number(from, object, "min"),
		.max = need_number(from, object, "max"),
		.min_of = xasprintf("%s", need_text(from, object, "min_of")),
		.max_of = xasprintf("%s", need_text(from, object, "max_of")),
	};

	if (!more.reports)
		die("%s is damaged: \"reports\" is out of range", from->path);
	spread_add(spread, &more);
}

static void add_merged_region(const struct source *from, const json_t *row)
{
	struct region *region =
		sum_region(from->sum, need_text(from, row, "name"));
	const json_t *counts = need(from, row, "counts", JSON_ARRAY);

	add_spread(from, &region->calls, need(from, row, "calls", JSON_OBJECT),
		   "total");
	add_spread(from, &region->time, need(from, row, "time", JSON_OBJECT),
		   "total");
	for (size_t i = 0; i < json_array_size(counts); i++) {
		const json_t *count = json_array_get(counts, i);

		add_spread(from,
			   region_count(region,
					need_text(from, count, "event")),
			   count, "count");
	}
}

/* A note on the reports as a whole was about a part of them, and is made anew. */
static void add_merged(const struct source *from, const json_t *report)
{
	const json_t *regions = need(from, report, "regions", JSON_ARRAY);
	const json_t *notes = need(from, report, "notes", JSON_ARRAY);
	const json_t *ranks = need(from, report, "ranks", JSON_ARRAY);
	const json_t *pmus = need(from, report, "pmus", JSON_ARRAY);

	from->sum->reports += need_integer(from, report, "reports");
	for (size_t i = 0; i < json_array_size(ranks); i++)
		sum_add_rank(from->sum,
			     json_integer_value(json_array_get(ranks, i)));
	for (size_t i = 0; i < json_array_size(pmus); i++)
		map_set(&from->sum->pmus,
			json_string_value(json_array_get(pmus, i)) ?: "",
			json_true());
	for (size_t i = 0; i < json_array_size(notes); i++) {
		const json_t *note = json_array_get(notes, i);
		uint64_t reports = need_integer(from, note, "reports");

		if (reports)
			sum_add_note(from->sum, need_text(from, note, "note"),
				     reports);
	}
	for (size_t i = 0; i < json_array_size(regions); i++)
		add_merged_region(from, json_array_get(regions, i));
}

/* Return: false for an interval of "stat -I", which its total includes. */
static bool add_report(struct source *from, const json_t *report)
{
	const char *type = json_string_value(json_object_get(report, "type")) ?:
				   "";

	if (json_number_value(json_object_get(report, "version")) >
	    REPORT_VERSION)
		die("%s is from a later perfmon, whose format this one cannot read",
		    from->path);
	if (!strcmp(type, "marks"))
		add_marks(from, report);
	else if (!strcmp(type, "total"))
		add_stat(from, report);
	else if (!strcmp(type, "merged"))
		add_merged(from, report);
	else if (strcmp(type, "interval") != 0)
		die("%s is JSON, but no report of marks, \"perfmon stat --json\" or \"perfmon merge --json\"",
		    from->path);
	return strcmp(type, "interval") != 0;
}

static void check_start(const char *path, const char *text)
{
	if (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2))
		die("%s has been saved as UTF-16; save it as UTF-8", path);
	if (!*text)
		die("%s is empty", path);
	if (!strchr("{[", *text))
		die("%s is not JSON: give PERFMON_REPORT a name that ends in .json, or \"perfmon stat\" the option --json",
		    path);
}

static unsigned int count_lines(const char *from, const char *to)
{
	unsigned int count = 0;

	for (; from < to; from++)
		count += *from == '\n';
	return count;
}

void read_reports(struct sum *sum, const char *path)
{
	char *text = meter_json_read(strcmp(path, "-") ? path : "/dev/stdin");
	const char *at, *end;
	bool has_total = false;

	if (!text)
		die_errno("cannot read %s", path);
	at = text + strspn(text, BLANKS);
	end = at + strlen(at);
	check_start(path, at);
	while (at < end) {
		json_error_t error;
		json_t *report = json_loadb(at, end - at,
					    JSON_DISABLE_EOF_CHECK, &error);

		if (!report)
			die("%s is damaged, in line %u: %s", path,
			    count_lines(text, at) + error.line,
			    utf8_printable(error.text, sizeof(error.text)));
		has_total |=
			add_report(&(struct source){ sum, path, NULL }, report);
		json_decref(report);
		at += error.position;
		at += strspn(at, BLANKS);
	}
	if (!has_total)
		die("%s has intervals, but no total: its run did not finish",
		    path);
	free(text);
}
