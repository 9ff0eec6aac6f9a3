// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "events/narrow.h"
#include "stat/figures.h"
#include "util/alloc.h"
#include "util/clock.h"

/* Return: a total of @first and the like of it, or one with no parts if a kind lacks it. */
static struct figure find_total(const struct figure *first,
				const struct figure *end)
{
	struct figure total = { .metric = first->metric,
				.leader = first->leader };
	const struct metric *metric = &first->metric;

	for (const struct figure *next = first; next < end; next++)
		if (next->metric.is_built_in && metric->is_built_in &&
		    !strcmp(next->metric.is.name, metric->is.name))
			total.parts[total.nr_parts++] = next;
	if (total.nr_parts < pfmlib_nr_kinds())
		total.nr_parts = 0;
	total.metric.kinds = ANY_KIND;
	total.metric.label = metric->is.name;
	total.metric.formula = (struct formula){ 0 };
	return total;
}

/* The totals point into the old array of figures, which therefore stays. */
void figures_add_totals(struct selection *selection,
			const struct stat_options *o)
{
	struct figure *figures = selection->figures;
	size_t count = selection->nr_figures;

	selection->figures = NULL;
	selection->nr_figures = 0;
	for (size_t i = 0; i < count; i++) {
		struct figure total = find_total(&figures[i], figures + count);

		for (size_t n = 0; n < total.nr_parts; n++)
			figures[total.parts[n] - figures].is_part = true;
		if (total.nr_parts && (!o->per_kind || is_for_storing(o)))
			*append(selection->figures, selection->nr_figures) =
				total;
		if (!figures[i].is_part || o->per_kind)
			*append(selection->figures, selection->nr_figures) =
				figures[i];
	}
}

size_t figure_leader(const struct figure *figure, const struct row *row)
{
	for (size_t i = 0; i < figure->nr_parts; i++)
		if (row->readings[figure->parts[i]->leader].present)
			return figure->parts[i]->leader;
	return figure->leader;
}

static enum result_kind input_state(const struct entry *entry,
				    const struct reading *reading)
{
	if (!reading->present && entry->is.by != BY_COMMAND)
		return RESULT_ABSENT;
	if (reading_is_elsewhere(reading))
		return RESULT_ELSEWHERE;
	if (reading->partial || !reading_is_counted(reading))
		return RESULT_NOT_COUNTED;
	return RESULT_KNOWN;
}

/*
 * As in perf, a formula gets a time in seconds, and any other count unscaled. For a share
 * of the slots, their number goes to *@slots unless that is NULL.
 */
static struct result work_out(const struct selection *selection,
			      const struct figure *figure,
			      const struct row *row, double *slots)
{
	const struct formula *formula = &figure->metric.formula;
	double *counts = xcalloc(formula->nr_events, sizeof(*counts));
	struct result result = { RESULT_KNOWN, .share = 1, .kind_share = 1 };

	for (size_t i = 0; i < formula->nr_events; i++) {
		const struct entry *entry =
			&selection->entries[figure->entries[i]];
		const struct reading *reading =
			&row->readings[figure->entries[i]];

		counts[i] = reading->count;
		if (entry->is.by == BY_COMMAND)
			counts[i] /= NSEC_PER_SEC;
		result.kind = MIN(result.kind, input_state(entry, reading));
		result.share = MIN(result.share, reading_share(reading));
		result.kind_share =
			MIN(result.kind_share, reading_kind_share(reading));
	}
	result.value = formula_evaluate(formula, counts) * figure->metric.scale;
	if (!isfinite(result.value))
		result.kind = MIN(result.kind, RESULT_UNDEFINED);
	if (slots && figure->metric.is.is_share)
		*slots = formula_divisor(formula, counts);
	free(counts);
	return result;
}

/*
 * A share is the mean of the kinds', weighted by their slots, and any other metric is
 * their sum. As with a count, a kind on which it had no turn is taken to be like the rest.
 */
static struct result add_up(const struct selection *selection,
			    const struct figure *figure, const struct row *row)
{
	struct result total = { RESULT_ABSENT, .kind_share = 1 };
	double weights = 0, seen = 0, unseen = 0, missed = 0;

	for (size_t i = 0; i < figure->nr_parts; i++) {
		double weight = 1;
		struct result part =
			work_out(selection, figure->parts[i], row, &weight);

		total.kind = MAX(total.kind, part.kind);
		missed += (1 - part.share) * part.kind_share;
		if (part.kind == RESULT_NOT_COUNTED)
			unseen += part.kind_share;
		if (part.kind != RESULT_KNOWN)
			continue;
		total.value += part.value * weight;
		weights += weight;
		seen += part.kind_share;
	}
	total.share = missed ? MAX(MIN(1 - missed, NEARLY_WHOLE), 0) : 1;
	if (total.kind == RESULT_KNOWN)
		total.value /= figure->metric.is.is_share ?
				       weights :
				       seen / (seen + unseen);
	return total;
}

struct result figure_result(const struct selection *selection,
			    const struct figure *figure, const struct row *row)
{
	return figure->nr_parts ? add_up(selection, figure, row) :
				  work_out(selection, figure, row, NULL);
}

/* One of our metrics is usually a total, so say why this one is not. */
static void note_one_kind(const struct figure *figure, struct notes *notes)
{
	const struct metric *metric = &figure->metric;

	if (metric->is_built_in && !strcmp(metric->is.name, GROUP_FLOPS) &&
	    is_one_kind(metric->kinds) && !figure->is_part)
		notes_add(
			notes,
			"flops is counted only on %s. Nothing is added for the time on other cores.",
			pfmlib_kind_name(pfmlib_lowest(metric->kinds)));
}

void figures_explain(const struct selection *selection, const struct rows *rows,
		     struct notes *notes)
{
	unsigned int unused_kinds = 0;

	for (size_t i = 0; i < selection->nr_figures; i++) {
		const struct figure *figure = &selection->figures[i];
		enum result_kind best = RESULT_ABSENT;

		for (size_t n = 0; n < rows->count; n++) {
			struct result result = figure_result(selection, figure,
							     &rows->list[n]);

			best = MAX(best, result.kind);
		}
		note_one_kind(figure, notes);
		if (best <= RESULT_ELSEWHERE &&
		    is_one_kind(figure->metric.kinds))
			unused_kinds |= figure->metric.kinds;
		else if (best != RESULT_KNOWN)
			notes_add(
				notes, "%s has no value: %s.",
				figure->metric.label,
				best == RESULT_UNDEFINED ?
					"it divides by a count of 0" :
				best == RESULT_ELSEWHERE ?
					"nothing ran on the cores that count one of its events" :
					"one of its events had no turn, so run for longer or ask for less");
	}
	for_each_kind(kind, unused_kinds)
		notes_add(notes,
			  "Nothing ran on %s, so its metrics have no value.",
			  pfmlib_kind_name(kind));
}
