/* SPDX-License-Identifier: MIT */
/* The results of "stat", and the formats that they can be printed in. */
#ifndef STAT_REPORT_H
#define STAT_REPORT_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#include "stat/counts.h"
#include "stat/options.h"
#include "stat/ratios.h"
#include "stat/selection.h"
#include "target/notes.h"
#include "util/clock.h"

/**
 * struct report - the results of one interval, or the totals
 * @o: the options, with what was measured
 * @selection: what was counted
 * @ratios: the ratio of each entry
 * @rows: the counts
 * @interval: this report is for an interval, and not for the totals
 * @first: no report has been printed before this one
 * @runs: the number of runs that the numbers are the means of
 * @elapsed: the time from the start of the run to the end of this report
 * @elapsed_stddev: the standard deviation of @elapsed over the runs
 * @duration: the time in this report for which counting was on
 * @has_usage: @status, @user and @system are valid, because a command was measured
 * @status: the exit status of the last run that is in the means
 * @user: the command's CPU time in user mode
 * @system: the command's CPU time in kernel mode
 * @notes: sentences that qualify the results
 *
 * All times are in nanoseconds.
 */
struct report {
	const struct stat_options *o;
	const struct selection *selection;
	const struct ratio *ratios;
	struct rows rows;
	bool interval;
	bool first;
	unsigned int runs;
	uint64_t elapsed;
	double elapsed_stddev;
	uint64_t duration;
	bool has_usage;
	int status;
	uint64_t user;
	uint64_t system;
	struct notes notes;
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
 * report_perf() - print a report as perf's -x or -j would
 * @report: the report
 * @out: the stream to print on. The notes have no place there, and go to stderr
 */
void report_perf(const struct report *report, FILE *out);

/**
 * is_shown() - tell whether a row has a line for an entry
 * @report: the report
 * @row: one of its rows
 * @i: the entry's index
 */
static inline bool is_shown(const struct report *report, const struct row *row,
			    size_t i)
{
	return row->readings[i].present &&
	       !report->selection->entries[i].is_hidden;
}

/**
 * standard_error() - get the spread of a mean, as perf shows it
 * @report: a report of several runs
 * @mean: the mean
 * @stddev: the standard deviation of the runs
 *
 * Return: the standard error of the mean, in per cent of it.
 */
static inline double standard_error(const struct report *report, double mean,
				    double stddev)
{
	return mean ? 100 * stddev / sqrt(report->runs) / mean : 0;
}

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
