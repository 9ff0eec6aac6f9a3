// SPDX-License-Identifier: MIT
/*
 * A ratio of two counts is right only if both are from the same stretches of time. So
 * when the events have to take turns, each metric joins the group that lacks the fewest
 * of its events, if there is room for those, and otherwise starts a group. An event may
 * then be in several groups.
 */
#include <limits.h>
#include <stdlib.h>

#include "events/assign.h"
#include "stat/grouping.h"
#include "util/alloc.h"
#include "util/base.h"

#define ANY_GROUP UINT_MAX
#define NOT_FOUND SIZE_MAX

void grouping_add(struct selection *selection, const struct quantity *quantity,
		  unsigned int group)
{
	if (selection->count == PFM_MAX_LIST)
		die("there can be %d events at most", PFM_MAX_LIST);
	*append(selection->entries, selection->count) =
		(struct entry){ .is = *quantity, .group = group };
}

static bool is_in(const struct entry *entry, unsigned int group)
{
	return group == ANY_GROUP || entry->group == group;
}

static bool fits(const struct selection *selection, unsigned int group)
{
	struct events events = { .placing = PLACE_BY_KIND };
	bool result;

	for (size_t i = 0; i < selection->count; i++)
		if (selection->entries[i].is.by == BY_COUNTER &&
		    is_in(&selection->entries[i], group))
			*append(events.list, events.count) =
				selection->entries[i].is.event;
	result = events_fit(&events);
	free(events.list);
	return result;
}

bool grouping_all_fit(const struct selection *selection)
{
	return fits(selection, ANY_GROUP);
}

/* What needs no counter is counted all the time, and so belongs to every group. */
static size_t find(const struct selection *selection,
		   const struct quantity *quantity, unsigned int group)
{
	for (size_t i = 0; i < selection->count; i++)
		if ((quantity->by != BY_COUNTER ||
		     is_in(&selection->entries[i], group)) &&
		    quantity_serves(&selection->entries[i].is, quantity))
			return i;
	return NOT_FOUND;
}

/* Find @figure's events in the group @among, and add those that it lacks to @into. */
static void place(struct selection *selection, struct figure *figure,
		  unsigned int among, unsigned int into)
{
	for (size_t i = 0; i < figure->metric.formula.nr_events; i++) {
		const struct quantity *input = figure->metric.inputs[i];
		bool apart = figure->metric.is_built_in &&
			     built_in_counts_apart(input->text);

		figure->entries[i] =
			find(selection, input, apart ? ANY_GROUP : among);
		if (figure->entries[i] != NOT_FOUND)
			continue;
		figure->entries[i] = selection->count;
		grouping_add(selection, input, apart ? 0 : into);
	}
}

/* Return: how many entries @figure would add to @group, or NOT_FOUND if they do not fit. */
static size_t cost_of(struct selection *selection, struct figure *figure,
		      unsigned int group)
{
	size_t before = selection->count, cost;

	place(selection, figure, group, group);
	cost = selection->count - before;
	if (cost && !fits(selection, group))
		cost = NOT_FOUND;
	selection->count = before;
	return cost;
}

/* The groups before @first are the user's. Return: false if no group has room. */
static bool place_together(struct selection *selection, struct figure *figure,
			   unsigned int first)
{
	unsigned int new = selection->nr_groups + 1, best = new;
	size_t least = NOT_FOUND;

	if (cost_of(selection, figure, new) == NOT_FOUND)
		return false;
	for (unsigned int group = first; least && group < new; group++) {
		size_t cost = cost_of(selection, figure, group);

		if (cost < least) {
			least = cost;
			best = group;
		}
	}
	selection->nr_groups += best == new;
	place(selection, figure, best, best);
	return true;
}

static int most_events_first(const void *a, const void *b)
{
	const struct figure *x = *(struct figure *const *)a;
	const struct figure *y = *(struct figure *const *)b;

	return (int)y->metric.formula.nr_events - (int)x->metric.formula.nr_events ?:
		       (int)(x - y);
}

/* Those that fit in no group come last, to make do with the others' entries. */
static void place_in_groups(struct selection *selection)
{
	size_t count = selection->nr_figures, nr_large = 0;
	struct figure **order = xcalloc(count, sizeof(struct figure *));
	unsigned int first = selection->nr_groups + 1;

	for (size_t i = 0; i < count; i++)
		order[i] = &selection->figures[i];
	qsort((void *)order, count, sizeof(struct figure *), most_events_first);
	for (size_t i = 0; i < count; i++)
		if (!place_together(selection, order[i], first))
			order[nr_large++] = order[i];
	for (size_t i = 0; i < nr_large; i++)
		place(selection, order[i], ANY_GROUP, 0);
	free((void *)order);
}

/* A time is shown in only one row, so any other input is a better leader. */
static void choose_leader(const struct selection *selection,
			  struct figure *figure)
{
	for (size_t i = 0; i < figure->metric.formula.nr_events; i++) {
		const struct quantity *input = figure->metric.inputs[i];

		figure->leader = find(selection, input, ANY_GROUP);
		if (input->by != BY_COMMAND)
			return;
	}
}

void grouping_add_inputs(struct selection *selection, bool together)
{
	unsigned int group = together ? selection->nr_groups + 1 : 0;
	size_t before = selection->count;

	for (size_t i = 0; i < selection->nr_figures; i++) {
		struct figure *figure = &selection->figures[i];

		figure->entries = xcalloc(figure->metric.formula.nr_events,
					  sizeof(*figure->entries));
		place(selection, figure, ANY_GROUP, group);
	}
	if (together && !grouping_all_fit(selection)) {
		selection->count = before;
		place_in_groups(selection);
	} else if (together) {
		selection->nr_groups = group;
	}

	for (size_t i = before; i < selection->count; i++)
		selection->entries[i].is_hidden =
			find(selection, &selection->entries[i].is, ANY_GROUP) <
			i;
	for (size_t i = 0; i < selection->nr_figures; i++)
		choose_leader(selection, &selection->figures[i]);
}
