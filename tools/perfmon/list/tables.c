// SPDX-License-Identifier: MIT
/* List the events and the metrics of perf's tables. */
#include <stdlib.h>
#include <string.h>

#include <meter/names/names.h>

#include "events/events.h"
#include "list/formula.h"
#include "list/sections.h"
#include "util/alloc.h"
#include "util/format.h"

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Return: the keys of @object in order, and then NULL. The caller frees the array. */
static const char **sorted_keys(json_t *object)
{
	const char **keys =
		xcalloc(json_object_size(object) + 1, sizeof(*keys));
	size_t count = 0;

	for (void *at = json_object_iter(object); at;
	     at = json_object_iter_next(object, at))
		keys[count++] = json_object_iter_key(at);
	qsort((void *)keys, count, sizeof(*keys), compare_names);
	return keys;
}

static const char *field(const json_t *rows, const char *key)
{
	return meter_field(json_array_get(rows, 0), key) ?: "";
}

static void list_event(struct listing *listing, const char *name,
		       const json_t *rows)
{
	const char *description = field(rows, "BriefDescription");
	struct verdict verdict = { .obstacle = "not the core's" };

	if (!listing_matches(listing, name, description))
		return;
	if (!meter_other_unit(rows))
		verdict = listing_judge(listing, name);
	if (!verdict.obstacle && !strcmp(field(rows, "Deprecated"), "1"))
		verdict.obstacle = "deprecated";
	if (listing_admit(listing, name, !verdict.obstacle))
		listing_print(listing, name, &verdict, description, 0);
}

void list_perf_events(struct listing *listing)
{
	json_t *events = events_tables()->events;
	const char **names = sorted_keys(events);

	listing->heading = "perf's events";
	for (const char **name = names; *name; name++)
		list_event(listing, *name, json_object_get(events, *name));
	free((void *)names);
}

static void list_metric(struct listing *listing, const json_t *rows)
{
	const char *description = field(rows, "BriefDescription");
	const char *groups = field(rows, "MetricGroup");
	const char *name = field(rows, "MetricName");
	bool is_countable;
	char *formula;

	if (!listing_matches(listing, name, description) &&
	    !listing_matches(listing, groups, ""))
		return;
	is_countable = formula_is_countable(listing, name);
	if (!listing_admit(listing, name, is_countable))
		return;

	fputs(name, listing->out);
	if (*groups)
		fprintf(listing->out, "  [%s]", groups);
	fputs(is_countable ? "\n" : "  [not supported]\n", listing->out);
	print_wrapped(description, 6, listing->out);
	formula = xasprintf("= %s", field(rows, "MetricExpr"));
	print_wrapped(formula, 6, listing->out);
	free(formula);
}

void list_metrics(struct listing *listing)
{
	json_t *metrics = events_tables()->metrics;
	const char **names = sorted_keys(metrics);

	listing->heading = "perf's metrics";
	for (const char **name = names; *name; name++)
		list_metric(listing, json_object_get(metrics, *name));
	free((void *)names);
}

/* A group is usable if any of its metrics is. */
static void add_groups(json_t *groups, const char *list, bool is_usable)
{
	char *copy = xasprintf("%s", list), *rest = copy, *group;

	while ((group = strsep(&rest, ";")))
		if (*group && (is_usable || !json_object_get(groups, group)))
			json_object_set_new(groups, group,
					    json_boolean(is_usable));
	free(copy);
}

void list_metric_groups(struct listing *listing)
{
	json_t *metrics = events_tables()->metrics;
	json_t *groups = json_object(), *rows;
	const char **names, *metric;

	json_object_foreach(metrics, metric, rows)
		add_groups(groups, field(rows, "MetricGroup"),
			   formula_is_countable(listing, metric));

	listing->heading = "Groups of metrics";
	names = sorted_keys(groups);
	for (const char **name = names; *name; name++)
		if (listing_matches(listing, *name, "") &&
		    listing_admit(listing, *name,
				  json_is_true(json_object_get(groups, *name))))
			fprintf(listing->out, "%s\n", *name);
	free((void *)names);
	json_decref(groups);
}
