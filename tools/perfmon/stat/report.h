/* SPDX-License-Identifier: MIT */
/* What "stat" has to say, and the three ways of saying it. */
#ifndef STAT_REPORT_H
#define STAT_REPORT_H

#include <stdbool.h>
#include <stdio.h>

#include "events/events.h"
#include "stat/counts.h"
#include "stat/metrics.h"
#include "target/notes.h"
#include "target/target.h"
#include "util/clock.h"

/**
 * struct report - one interval, or the total. Times are in nanoseconds
 * @target: what was measured
 * @events: the events
 * @metrics: what to derive from each
 * @rows: their counts
 * @interval: this is an interval, which ended after @elapsed
 * @first: nothing has been printed yet
 * @runs: the number of runs that the figures are the means of
 * @elapsed: the time since the start
 * @elapsed_stddev: its spread
 * @has_usage: @user and @system are known, as they are for a command
 * @user: the CPU time in user mode
 * @system: and in the kernel
 * @notes: what a reader should know
 * @separator: of CSV fields
 */
struct report {
	const struct target *target;
	const struct events *events;
	const struct metric *metrics;
	struct rows rows;
	bool interval;
	bool first;
	unsigned int runs;
	uint64_t elapsed;
	double elapsed_stddev;
	bool has_usage;
	uint64_t user;
	uint64_t system;
	struct notes notes;
	char separator;
};

void report_text(const struct report *report, FILE *out);
void report_json(const struct report *report, FILE *out);
void report_csv(const struct report *report, FILE *out);

static inline double seconds(double ns)
{
	return ns / NSEC_PER_SEC;
}

#endif /* STAT_REPORT_H */
