/* SPDX-License-Identifier: MIT */
/*
 * Counts on a hybrid processor.
 *
 * Each kind of core has its own rate of events, and its own turns. So an event is read
 * and estimated for each kind apart, in an entry called a part. The parts follow the
 * event's own entry, which has their total. An event that names its kind, as
 * cpu_core/cycles/ does, needs no parts, and neither does any on another processor.
 */
#ifndef STAT_KINDS_H
#define STAT_KINDS_H

#include <stdbool.h>

#include "stat/report.h"
#include "stat/selection.h"

/**
 * kinds_add_parts() - give the entries their parts
 * @selection: the selection, after scopes_make(). Its figures follow their entries
 * @o: the options, which say whether the parts are shown
 */
void kinds_add_parts(struct selection *selection, const struct stat_options *o);

/**
 * kinds_add_up() - work out one source's total from its parts
 * @readings: the total's reading for an interval, which the parts' follow
 * @earlier: the same readings, for all the intervals before
 * @nr_parts: the number of parts
 * @last: no interval will follow
 */
void kinds_add_up(struct reading *readings, const struct reading *earlier,
		  size_t nr_parts, bool last);

/**
 * kinds_explain() - add the notes on what some kind of core could not count
 * @report: the totals, which get the notes
 */
void kinds_explain(struct report *report);

#endif /* STAT_KINDS_H */
