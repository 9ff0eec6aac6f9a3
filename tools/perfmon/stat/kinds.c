// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "events/narrow.h"
#include "stat/kinds.h"
#include "util/alloc.h"

/* Only the big cores count the slots, so a total of topdown-* would be no part of those. */
static bool has_slots(const struct selection *selection)
{
	for (size_t i = 0; i < selection->count; i++)
		if (quantity_kinds(&selection->entries[i].is) &&
		    event_is(&selection->entries[i].is.event, "slots"))
			return true;
	return false;
}

/* Append @entry and its parts. Our JSON and CSV have the totals beside the parts. */
static void add_with_parts(struct selection *selection,
			   const struct entry *entry, bool shows_parts,
			   const struct stat_options *o)
{
	unsigned int kinds = quantity_kinds(&entry->is);
	size_t total = selection->count;

	*append(selection->entries, selection->count) = *entry;
	if (!kinds || entry->is.names_kind)
		return;
	for_each_kind(kind, kinds) {
		struct entry *part =
			append(selection->entries, selection->count);

		*part = *entry;
		quantity_narrow(&part->is, 1U << kind);
		part->part_of = entry->is.name;
		part->is_hidden |= !shows_parts;
		selection->entries[total].nr_parts++;
	}
	selection->entries[total].is_hidden |= shows_parts &&
					       !is_for_storing(o);
}

/* Return: the part of entry @i that is for @kinds, or else @i itself. */
static size_t part_for(const struct selection *selection, size_t i,
		       unsigned int kinds)
{
	for (size_t n = 1; n <= selection->entries[i].nr_parts; n++)
		if (quantity_kinds(&selection->entries[i + n].is) == kinds)
			return i + n;
	return i;
}

static void move_figure(const struct selection *selection,
			struct figure *figure, const size_t *moved)
{
	const struct metric *metric = &figure->metric;
	size_t leader = moved[figure->leader];

	for (size_t i = 0; i < metric->formula.nr_events; i++)
		figure->entries[i] =
			part_for(selection, moved[figure->entries[i]],
				 quantity_kinds(metric->inputs[i]));

	/* The leader must be a line that is shown. */
	figure->leader = leader;
	if (selection->entries[leader].is_hidden)
		figure->leader = MAX(part_for(selection, leader, metric->kinds),
				     leader + 1);
}

void kinds_add_parts(struct selection *selection, const struct stat_options *o)
{
	struct entry *entries = selection->entries;
	size_t count = selection->count;
	bool with_slots = has_slots(selection);
	size_t *moved;

	if (!count)
		return;
	moved = xcalloc(count, sizeof(*moved));
	selection->entries = NULL;
	selection->count = 0;
	for (size_t i = 0; i < count; i++) {
		bool shows_parts =
			o->per_kind ||
			(with_slots && quantity_is_topdown(&entries[i].is));

		moved[i] = selection->count;
		add_with_parts(selection, &entries[i], shows_parts, o);
	}
	for (size_t i = 0; i < selection->nr_figures; i++)
		move_figure(selection, &selection->figures[i], moved);
	free(moved);
	free(entries);
}

/*
 * A thread may leave a kind before an event has had its first turn there, and never come
 * back. Return: the events of that time, at the rate that the other kinds have seen.
 */
static uint64_t estimate_unseen(const struct reading *parts,
				const struct reading *earlier, size_t nr_parts)
{
	uint64_t raw = 0, running = 0, unseen = 0;

	for (size_t i = 0; i < nr_parts; i++) {
		raw += earlier[i].raw + parts[i].raw;
		running += earlier[i].running + parts[i].running;
		if (!earlier[i].running && !parts[i].running)
			unseen += earlier[i].enabled + parts[i].enabled;
	}
	return running ? (long double)raw * unseen / running + 0.5L : 0;
}

void kinds_add_up(struct reading *readings, const struct reading *earlier,
		  size_t nr_parts, bool last)
{
	const struct reading *parts = readings + 1;
	struct reading total = { 0 };

	for (size_t i = 0; i < nr_parts; i++) {
		reading_add(&total, &parts[i]);
		/* A later interval will have the time that this part still lacks. */
		total.partial |= !last && !reading_is_counted(&parts[i]);
	}
	total.elsewhere = parts->enabled + parts->elsewhere - total.enabled;
	if (last)
		total.count += estimate_unseen(parts, earlier + 1, nr_parts);
	*readings = total;
}

static bool ran_elsewhere(const struct report *report, size_t i)
{
	for (size_t n = 0; n < report->rows.count; n++)
		if (report->rows.list[n].readings[i].elsewhere)
			return true;
	return false;
}

/* An event that names its kind is what the user has asked for, and needs no note. */
static void note_lacking(struct report *report, unsigned int kinds)
{
	const struct selection *selection = report->selection;
	const char *first = NULL;
	char *names, *others;
	size_t count = 0;

	for (size_t i = 0; i < selection->count; i++) {
		const struct entry *entry = &selection->entries[i];

		if (!entry->nr_parts || quantity_kinds(&entry->is) != kinds ||
		    !ran_elsewhere(report, i))
			continue;
		first = first ?: entry->is.name;
		count++;
	}
	if (!count)
		return;
	names = kinds_text(kinds);
	others = xasprintf(" and %zu more", count - 1);
	notes_add(
		&report->notes,
		"%s%s can be counted only on %s. Nothing is added for the time on other cores.",
		first, count > 1 ? others : "", names);
	free(others);
	free(names);
}

void kinds_explain(struct report *report)
{
	for (unsigned int kinds = 1; kinds < pfmlib_all_kinds(); kinds++)
		note_lacking(report, kinds);
}
