// SPDX-License-Identifier: MIT
#include "merge/print.h"
#include "reports/numbers.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/json.h"

static json_t *pack_number(figure_t value, bool is_count)
{
	return is_count ? count_json(value) : json_real((double)value);
}

/* Return: @object, with the figures added. Their sum gets the key @total. */
static json_t *add_figure(json_t *object, const char *total,
			  const struct figure *s, bool is_count)
{
	json_t *figures =
		allocated(json_pack("{s:o, s:o, s:f, s:o, s:O, s:O, s:I, s:I}",
				    total, pack_number(s->total, is_count),
				    "min", pack_number(s->min, is_count),
				    "mean", (double)(s->total / s->reports),
				    "max", pack_number(s->max, is_count),
				    "min_of", s->min_of, "max_of", s->max_of,
				    "reports", (json_int_t)s->reports,
				    "inexact", (json_int_t)s->inexact));

	if (json_object_update(object, figures))
		die("out of memory");
	json_decref(figures);
	return object;
}

static json_t *pack_region(const struct region *region)
{
	json_t *counts = json_array();

	for (size_t i = 0; i < region->counts.count; i++) {
		const struct figure *count = &region->counts.list[i];

		array_push(counts, add_figure(quantity_json(&count->what),
					      "count", count, true));
	}
	return json_pack(
		"{s:s, s:o, s:o, s:o}", "name", region->name, "calls",
		add_figure(json_object(), "total", &region->calls, true),
		"time",
		add_figure(json_object(), "total", &region->time, false),
		"counts", counts);
}

void print_sum_json(const struct saved_report *sum, FILE *out)
{
	json_t *regions = json_array(), *notes = json_array(),
	       *pmus = json_array();
	const char *key;
	json_t *value;

	for (size_t i = 0; i < sum->nr_regions; i++)
		array_push(regions, pack_region(&sum->regions[i]));
	json_object_foreach(sum->notes, key, value)
		array_push(notes, json_pack("{s:s, s:O}", "note", key,
					    "reports", value));
	json_object_foreach(sum->pmus, key, value)
		array_push(pmus, json_string(key));
	document_print(allocated(json_pack(
			       "{s:s, s:i, s:I, s:o, s:o, s:o, s:o}", "type",
			       "merged", "version", REPORT_VERSION, "reports",
			       (json_int_t)sum->reports, "pmus", pmus, "notes",
			       notes, "regions", regions, "ranks",
			       json_incref(sum->ranks) ?: json_array())),
		       out);
}
