// SPDX-License-Identifier: MIT
/* Finding metrics by their names and their groups. */
#include <stdlib.h>
#include <string.h>

#include <meter/names/tables.h>
#include <pfmlib/base/nearest.h>

#include "machine/pmu.h"
#include "metrics/metrics.h"
#include "util/alloc.h"
#include "util/base.h"

static void add_built_in(struct metrics *metrics, const char *group)
{
	const struct definition *definition;

	for (unsigned int i = 0; (definition = built_in_get(i)); i++)
		if (definition->groups &&
		    (!group || !strcmp(definition->groups, group)))
			*append(metrics->list, metrics->count) =
				(struct metric){
					.is = *definition,
					.is_built_in = true,
				};
}

static int by_name(const void *a, const void *b)
{
	return strcasecmp(((const struct metric *)a)->is.name,
			  ((const struct metric *)b)->is.name);
}

struct metrics metrics_all(void)
{
	struct metrics all = { 0 };
	const char *key;
	size_t nr_ours;
	json_t *rows;

	add_built_in(&all, NULL);
	nr_ours = all.count;
	json_object_foreach(events_tables()->metrics, key, rows) {
		const json_t *row = json_array_get(rows, 0);

		append(all.list, all.count)->is = (struct definition){
			.name = meter_field(row, "MetricName"),
			.formula = meter_field(row, "MetricExpr") ?: "",
			.groups = meter_field(row, "MetricGroup") ?: "",
			.scale_unit = meter_field(row, "ScaleUnit"),
			.description = meter_field(row, "BriefDescription") ?:
									      "",
		};
	}
	if (all.count > nr_ours)
		qsort(all.list + nr_ours, all.count - nr_ours,
		      sizeof(*all.list), by_name);
	return all;
}

struct metrics metrics_find_built_in(const char *group)
{
	struct metrics found = { 0 };

	add_built_in(&found, group);
	if (!found.count)
		die("%s", built_in_why_not(group));
	return found;
}

static bool is_word(struct pfmlib_word name, const char *word, bool any_case)
{
	return pfmlib_is(name, word) &&
	       (any_case || !strncmp(name.start, word, name.len));
}

static bool is_in_group(const struct metric *metric, const char *word,
			bool any_case)
{
	struct pfmlib_word rest = pfmlib_word(metric->is.groups), group;

	while (pfmlib_cut(&rest, ";", &group))
		if (is_word(group, word, any_case))
			return true;
	return false;
}

/* A word may name both a metric and a group, and then stands for both. */
static struct metrics pick(const struct metrics *all, const char *word,
			   bool built_in, bool any_case, bool *is_group)
{
	struct metrics found = { 0 };

	*is_group = false;
	for (size_t i = 0; i < all->count; i++) {
		const struct metric *metric = &all->list[i];
		bool in_group = is_in_group(metric, word, any_case);

		if (metric->is_built_in != built_in ||
		    !(in_group ||
		      is_word(pfmlib_word(metric->is.name), word, any_case)))
			continue;
		*append(found.list, found.count) = *metric;
		*is_group |= in_group;
	}
	return found;
}

static void __attribute__((noreturn))
die_unknown(const struct metrics *all, const char *word)
{
	struct pfmlib_nearest nearest = { .wanted = pfmlib_word(word) };
	const char *why_not = built_in_why_not(word);
	struct pfmlib_text hint = { 0 };

	if (why_not)
		die("%s", why_not);
	for (size_t i = 0; i < all->count; i++)
		pfmlib_consider(&nearest, all->list[i].is.name);
	pfmlib_add_nearest(&hint, &nearest);
	why_not = events_tables()->why_not.s;
	die("%s has no metric or group \"%s\"%s\n%s.", pmu_name(), word, hint.s,
	    *why_not ?
		    why_not :
		    "See \"perfmon list metric\" and \"perfmon list metricgroup\"");
}

struct metrics metrics_find(const char *word, bool *is_group)
{
	struct metrics all, found;

	/* The commonest word is not worth the time that it takes to read the tables. */
	*is_group = true;
	if (!strcmp(word, GROUP_FLOPS))
		return metrics_find_built_in(word);

	all = metrics_all();
	found = pick(&all, word, false, false, is_group);
	if (!found.count)
		found = pick(&all, word, true, true, is_group);
	if (!found.count)
		found = pick(&all, word, false, true, is_group);
	if (!found.count)
		die_unknown(&all, word);
	free(all.list);
	return found;
}
