// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "stat/figures.h"
#include "util/alloc.h"
#include "util/clock.h"

/* As in perf, a formula gets a time in seconds, and any other count unscaled. */
struct result figure_result(const struct selection *selection,
			    const struct figure *figure, const struct row *row)
{
	const struct formula *formula = &figure->metric.formula;
	double *counts = xcalloc(formula->nr_events, sizeof(*counts));
	struct result result = { .kind = RESULT_KNOWN, .share = 1 };

	for (size_t i = 0; i < formula->nr_events; i++) {
		size_t entry = figure->entries[i];
		const struct reading *reading = &row->readings[entry];

		counts[i] = reading->count;
		result.share = MIN(result.share, reading_share(reading));
		if (selection->entries[entry].is.by == BY_COMMAND)
			counts[i] /= NSEC_PER_SEC;
		else if (!reading->present)
			result.kind = RESULT_ABSENT;
		if (reading->partial || !reading_is_counted(reading))
			result.kind = MIN(result.kind, RESULT_NOT_COUNTED);
	}
	result.value = formula_evaluate(formula, counts) * figure->metric.scale;
	if (!isfinite(result.value))
		result.kind = MIN(result.kind, RESULT_UNDEFINED);
	free(counts);
	return result;
}

void figures_explain(const struct selection *selection, const struct rows *rows,
		     struct notes *notes)
{
	for (size_t i = 0; i < selection->nr_figures; i++) {
		const struct figure *figure = &selection->figures[i];
		enum result_kind best = RESULT_ABSENT;

		for (size_t n = 0; n < rows->count; n++) {
			struct result result = figure_result(selection, figure,
							     &rows->list[n]);

			best = MAX(best, result.kind);
		}
		if (best != RESULT_KNOWN)
			notes_add(
				notes, "%s has no value: %s.",
				figure->metric.is.name,
				best == RESULT_UNDEFINED ?
					"it divides by a count of 0" :
					"one of its events had no turn, so run for longer or ask for less");
	}
}
