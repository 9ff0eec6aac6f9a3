/* SPDX-License-Identifier: MIT */
/* Working out the metrics of -M and --topdown from a row of counts. */
#ifndef STAT_FIGURES_H
#define STAT_FIGURES_H

#include "stat/counts.h"
#include "stat/selection.h"
#include "target/notes.h"

enum result_kind {
	RESULT_ABSENT, /* the row does not have all of the metric's events */
	RESULT_NOT_COUNTED, /* one of them has had no turn, or not everywhere */
	RESULT_UNDEFINED,   /* the formula divides by 0 */
	RESULT_KNOWN,
};

/**
 * struct result - one metric in one row
 * @kind: whether it has a value
 * @value: the value, in the metric's unit
 * @share: the least share of the time that any of its events was counted for
 */
struct result {
	enum result_kind kind;
	double value;
	double share;
};

/**
 * figure_result() - work out a metric
 * @selection: what was counted
 * @figure: one of its metrics
 * @row: the counts
 */
struct result figure_result(const struct selection *selection,
			    const struct figure *figure, const struct row *row);

/**
 * figures_explain() - add a note for each metric that has a value in no row
 * @selection: what was counted
 * @rows: the totals
 * @notes: the list to add to
 */
void figures_explain(const struct selection *selection, const struct rows *rows,
		     struct notes *notes);

#endif /* STAT_FIGURES_H */
