/* SPDX-License-Identifier: MIT */
/* One run of "perfmon stat", and the printing of its intervals. */
#ifndef STAT_RUN_H
#define STAT_RUN_H

#include <stdbool.h>
#include <stdio.h>

#include "stat/control.h"
#include "stat/delegates.h"
#include "stat/options.h"
#include "stat/places.h"
#include "stat/report.h"
#include "stat/selection.h"

/* This is why a run has ended before its target. */
enum limit {
	LIMIT_NONE,
	LIMIT_TIMEOUT,
	LIMIT_INTERVALS,
};

/**
 * struct runner - what the runs have in common, and the results of the latest
 * @o: the options
 * @selection: what is counted
 * @places: the places that get a row
 * @control: the channel of --control
 * @delegates: the perf events
 * @report: the latest interval, or the totals of the latest run
 * @out: the stream that reports are printed on
 * @limit: what has ended the latest run early
 * @failed: a report could not be written
 */
struct runner {
	struct stat_options o;
	struct selection selection;
	struct places places;
	struct control control;
	struct delegates delegates;
	struct report report;
	FILE *out;
	enum limit limit;
	bool failed;
};

/**
 * run_once() - do one run
 * @runner: the state. The totals are left in its report, and the contexts stay open
 */
void run_once(struct runner *runner);

/**
 * run_print() - print the report in the chosen format, and drop its notes
 * @runner: the state
 */
void run_print(struct runner *runner);

#endif /* STAT_RUN_H */
