/* SPDX-License-Identifier: MIT */
/* The notes that say what taking turns has done to a report's counts. */
#ifndef STAT_TURNS_H
#define STAT_TURNS_H

#include "stat/report.h"
#include "target/shortfall.h"

/**
 * turns_explain() - say why counts are estimates, or are missing
 * @report: an interval or the totals, which gets the notes
 * @shortfall: what has been in the contexts' way
 *
 * An interval gets a note only if waiting has left a count missing. perf's formats
 * get none about estimates, which their lines mark as perf's do.
 */
void turns_explain(struct report *report, const struct shortfall *shortfall);

#endif /* STAT_TURNS_H */
