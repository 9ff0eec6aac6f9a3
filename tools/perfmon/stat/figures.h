/* SPDX-License-Identifier: MIT */
/* Working out the metrics of -M and --topdown from a row of counts. */
#ifndef STAT_FIGURES_H
#define STAT_FIGURES_H

#include "stat/counts.h"
#include "stat/selection.h"
#include "target/notes.h"

enum result_kind {
	RESULT_ABSENT,	  /* the row does not have all of the metric's events */
	RESULT_ELSEWHERE, /* nothing ran on the kind of core that it is for */
	RESULT_NOT_COUNTED, /* an event has had no turn, or not everywhere */
	RESULT_UNDEFINED,   /* the formula divides by 0 */
	RESULT_KNOWN,
};

/**
 * struct result - one metric in one row
 * @kind: whether it has a value
 * @value: the value, in the metric's unit
 * @share: the least share of the time that any of its events was counted for
 * @kind_share: the least share of the time on the kinds of core that count any of them
 */
struct result {
	enum result_kind kind;
	double value;
	double share;
	double kind_share;
};

/**
 * figures_add_totals() - add up each built-in metric that all kinds of core have
 * @selection: a hybrid's selection, after kinds_add_parts(). It keeps only the figures
 *	that are to be shown
 * @o: the options
 */
void figures_add_totals(struct selection *selection,
			const struct stat_options *o);

/**
 * figure_leader() - get the entry beside which perf would print a metric
 * @figure: the metric
 * @row: the counts. A CPU's row has only the events of its own kind
 */
size_t figure_leader(const struct figure *figure, const struct row *row);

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
