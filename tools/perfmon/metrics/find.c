// SPDX-License-Identifier: MIT
/* Finding metrics by their names and their groups. */
#include <stdlib.h>
#include <string.h>

#include <meter/names/names.h>
#include <pfmlib/base/nearest.h>

#include "machine/pmu.h"
#include "metrics/metrics.h"
#include "util/alloc.h"
#include "util/base.h"

/* The metric is for @kind, unless that is -1 or the processor has only one. */
static struct metric *add(struct metrics *metrics, struct definition is,
			  int kind)
{
	struct metric *metric = append(metrics->list, metrics->count);
	bool is_for_kind = kind >= 0 && pfmlib_nr_kinds() > 1;

	metric->is = is;
	metric->kinds = is_for_kind ? 1U << kind : ANY_KIND;
	metric->label = is_for_kind ? name_on_kind(is.name, kind) : is.name;
	return metric;
}

static struct metrics find_built_in(const char *group)
{
	const struct definition *is;
	struct metrics found = { 0 };

	pmu_name();
	for_each_kind(kind, pfmlib_all_kinds())
		for (unsigned int i = 0; (is = built_in_get(kind, i)); i++)
			if (is->groups &&
			    (!group || !strcmp(is->groups, group)))
				add(&found, *is, (int)kind)->is_built_in = true;
	return found;
}

static struct definition read_row(const json_t *row)
{
	return (struct definition){
		.name = meter_field(row, "MetricName"),
		.formula = meter_field(row, "MetricExpr") ?: "",
		.groups = meter_field(row, "MetricGroup") ?: "",
		.scale_unit = meter_field(row, "ScaleUnit"),
		.description = meter_field(row, "BriefDescription") ?: "",
	};
}

/* A hybrid's tables have a row for each kind of core, of which some may be turned off. */
static void add_rows(struct metrics *metrics, const json_t *rows)
{
	const json_t *first = json_array_get(rows, 0);

	if (pfmlib_find_kind(pfmlib_word(meter_field(first, "Unit") ?: "")) <
	    0) {
		add(metrics, read_row(first), -1);
		return;
	}
	for_each_kind(kind, pfmlib_all_kinds())
		if (meter_row_for(rows, kind))
			add(metrics, read_row(meter_row_for(rows, kind)),
			    (int)kind);
}

static int by_name(const void *a, const void *b)
{
	const struct metric *x = a, *y = b;

	return strcasecmp(x->is.name, y->is.name) ?:
						    (int)x->kinds - (int)y->kinds;
}

struct metrics metrics_all(void)
{
	struct metrics all = find_built_in(NULL);
	size_t nr_ours = all.count;
	const char *key;
	json_t *rows;

	json_object_foreach(events_tables()->metrics, key, rows)
		add_rows(&all, rows);
	if (all.count > nr_ours)
		qsort(all.list + nr_ours, all.count - nr_ours,
		      sizeof(*all.list), by_name);
	return all;
}

static struct metrics need_built_in(const char *group)
{
	struct metrics found = find_built_in(group);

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
		return need_built_in(word);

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

struct metrics metrics_find_topdown(unsigned int level)
{
	struct metrics found = { 0 };
	bool is_group;
	char *group;

	if (level == 1)
		return need_built_in(GROUP_TOPDOWN);
	if (level == 2)
		found = find_built_in(GROUP_TOPDOWN_2);
	if (found.count)
		return found;
	group = xasprintf("%sL%u",
			  pfmlib_pmu.cpu.vendor == PFMLIB_AMD ? "Pipeline" :
								"Topdown",
			  level);
	found = metrics_find(group, &is_group);
	free(group);
	return found;
}
