/* SPDX-License-Identifier: MIT */
/* The results of "stat", and the three formats that they can be printed in. */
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
 * struct report - the results of one interval, or the totals
 * @target: what was measured
 * @events: the events
 * @metrics: the metric of each event
 * @rows: the counts
 * @interval: this report is for an interval, and not for the totals
 * @first: no report has been printed before this one
 * @runs: the number of runs that the numbers are the means of
 * @elapsed: the time from the start of the run to the end of this report
 * @elapsed_stddev: the standard deviation of @elapsed over the runs
 * @has_usage: @user and @system are valid, because a command was measured
 * @user: the command's CPU time in user mode
 * @system: the command's CPU time in kernel mode
 * @notes: sentences that qualify the results
 * @separator: the character between the fields of CSV
 *
 * All times are in nanoseconds.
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

/**
 * report_text() - print a report for people to read
 * @report: the report
 * @out: the stream to print on
 */
void report_text(const struct report *report, FILE *out);

/**
 * report_json() - print a report as one line of JSON
 * @report: the report
 * @out: the stream to print on
 */
void report_json(const struct report *report, FILE *out);

/**
 * report_csv() - print a report as CSV records, after a header if it is the first
 * @report: the report
 * @out: the stream to print on
 */
void report_csv(const struct report *report, FILE *out);

/**
 * seconds() - convert a time to the unit that reports are printed in
 * @ns: the time in nanoseconds
 *
 * Return: the time in seconds.
 */
static inline double seconds(double ns)
{
	return ns / NSEC_PER_SEC;
}

#endif /* STAT_REPORT_H */
