// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdlib.h>

#include "merge/sum.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/format.h"
#include "util/json.h"

void map_set(json_t **map, const char *key, json_t *value)
{
	*map = *map ?: json_object();
	if (json_object_set_new_nocheck(*map, key, value))
		die("out of memory");
}

struct region *sum_region(struct sum *sum, const char *name)
{
	const json_t *at = json_object_get(sum->index, name);
	struct region *region;

	if (at)
		return &sum->regions[json_integer_value(at)];
	map_set(&sum->index, name, json_integer((json_int_t)sum->nr_regions));
	region = append(sum->regions, sum->nr_regions);
	region->name = xasprintf("%s", name);
	return region;
}

struct spread *region_count(struct region *region, const char *event)
{
	const json_t *at = json_object_get(region->index, event);
	struct counted *counted;

	if (at)
		return &region->counts[json_integer_value(at)].spread;
	map_set(&region->index, event,
		json_integer((json_int_t)region->nr_counts));
	counted = append(region->counts, region->nr_counts);
	counted->event = xasprintf("%s", event);
	return &counted->spread;
}

void spread_add(struct spread *spread, const struct spread *more)
{
	if (!spread->reports || more->min < spread->min) {
		spread->min = more->min;
		spread->min_of = more->min_of;
	}
	if (!spread->reports || more->max > spread->max) {
		spread->max = more->max;
		spread->max_of = more->max_of;
	}
	spread->reports += more->reports;
	spread->inexact += more->inexact;
	spread->total += more->total;
}

void sum_add_note(struct sum *sum, const char *note, uint64_t reports)
{
	reports += json_integer_value(json_object_get(sum->notes, note));
	map_set(&sum->notes, note, json_integer((json_int_t)reports));
}

void sum_add_rank(struct sum *sum, uint64_t rank)
{
	sum->ranks = sum->ranks ?: json_array();
	array_push(sum->ranks, json_integer((json_int_t)rank));
}

/* A note on the reports as a whole belongs to none of them. */
static void add_own_note(struct sum *sum, char *note)
{
	sum_add_note(sum, note, 0);
	free(note);
}

static void check_ranks(struct sum *sum)
{
	size_t nr_reports = json_array_size(sum->ranks), nr_ranks;
	json_t *distinct = NULL;
	uint64_t highest = 0;

	for (size_t i = 0; i < nr_reports; i++) {
		uint64_t rank =
			json_integer_value(json_array_get(sum->ranks, i));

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
	if (json_object_size(sum->pmus) > 1)
		add_own_note(
			sum,
			xasprintf(
				"The reports are from %zu kinds of processor, on which an event may differ.",
				json_object_size(sum->pmus)));
}
