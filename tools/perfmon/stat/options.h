/* SPDX-License-Identifier: MIT */
/* The options of "perfmon stat". */
#ifndef STAT_OPTIONS_H
#define STAT_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "stat/places.h"
#include "target/target.h"

enum format {
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_CSV,
	FORMAT_PERF_JSON,
	FORMAT_PERF_CSV,
};

/* These are the arguments of an option that may be repeated. */
struct arguments {
	const char **list;
	size_t count;
};

/**
 * struct stat_options - what the user has asked for
 * @target: what to measure
 * @events: the arguments of -e
 * @metrics: the words of -M
 * @cgroups: the words of -G, of which some may be empty
 * @topdown: the deepest level of top-down to show, or 0 without --topdown
 * @kind: the argument of --cputype or --pmu-filter, or NULL
 * @detail: how often -d was given
 * @forced: the level of --all-user or --all-kernel, or 0
 * @no_events: -n was given
 * @no_metric_groups: --metric-no-group was given
 * @no_multiplex: --no-multiplex was given
 * @split: what gets a count of its own
 * @per_kind: --per-kind was given
 * @merges_kinds: --hybrid-merge was given
 * @interval: the argument of -I in nanoseconds, or 0
 * @nr_intervals: the argument of --interval-count, or 0
 * @timeout: the argument of --timeout in nanoseconds, or 0
 * @runs: the argument of -r, or 1
 * @control: the argument of --control, or NULL
 * @pre: the argument of --pre, or NULL
 * @post: the argument of --post, or NULL
 * @sync: -S was given
 * @format: the format of the results
 * @separator: what goes between the fields of either kind of CSV
 * @no_big_num: numbers are to have no commas
 * @metric_only: the counts are not to be shown
 * @summary: perf's formats are to have the totals after the intervals
 * @no_csv_summary: those totals are not to be labelled
 * @path: the file of -o, with its % fields filled in; or NULL
 * @log_fd: the argument of --log-fd, or -1
 * @append: --append was given
 * @verbose: -v was given
 * @dry_run: --dry-run was given
 */
struct stat_options {
	struct target target;

	struct arguments events;
	struct arguments metrics;
	struct arguments cgroups;
	unsigned int topdown;
	const char *kind;
	unsigned int detail;
	unsigned int forced;
	bool no_events;
	bool no_metric_groups;
	bool no_multiplex;

	enum split split;
	bool per_kind;
	bool merges_kinds;
	uint64_t interval;
	unsigned int nr_intervals;
	uint64_t timeout;
	unsigned int runs;
	const char *control;
	const char *pre;
	const char *post;
	bool sync;

	enum format format;
	const char *separator;
	bool no_big_num;
	bool metric_only;
	bool summary;
	bool no_csv_summary;
	const char *path;
	int log_fd;
	bool append;
	bool verbose;
	bool dry_run;
};

/**
 * stat_parse_options() - read the options and check them, or exit
 * @o: receives them. It starts zeroed. Unless this is a dry run, its target is resolved
 * @argc: the number of arguments
 * @argv: the arguments
 */
void stat_parse_options(struct stat_options *o, int argc, char **argv);

/**
 * has_perfs_format() - tell whether -x or -j was given
 * @o: the options
 */
static inline bool has_perfs_format(const struct stat_options *o)
{
	return o->format == FORMAT_PERF_CSV || o->format == FORMAT_PERF_JSON;
}

/**
 * is_for_storing() - tell whether --json or --csv was given
 * @o: the options
 */
static inline bool is_for_storing(const struct stat_options *o)
{
	return o->format == FORMAT_JSON || o->format == FORMAT_CSV;
}

#endif /* STAT_OPTIONS_H */
