/* SPDX-License-Identifier: MIT */
/* The mean and the standard deviation of the runs of -r. */
#ifndef STAT_REPEAT_H
#define STAT_REPEAT_H

#include "stat/report.h"
#include "target/shortfall.h"

/**
 * enum outcome - how a run ended, in order from the worst to the best
 * @RUN_INTERRUPTED: a signal ended it, or its command was still running at the
 *	end
 * @RUN_FAILED: its command exited with a status other than 0
 * @RUN_SUCCEEDED: it ended normally
 */
enum outcome {
	RUN_INTERRUPTED,
	RUN_FAILED,
	RUN_SUCCEEDED,
};

/**
 * struct series - the running sums of Welford's algorithm for the variance
 * @mean: the mean of the values so far
 * @squares: the sum of their squared differences from the mean
 * @count: the number of values
 *
 * The sums are long doubles, which hold a 64-bit count exactly.
 */
struct series {
	long double mean;
	long double squares;
	unsigned int count;
};

/**
 * struct repeat - the runs so far, which all have the same rows; it starts zeroed
 * @runs: the number of runs, including those that are left out of the means
 * @best: the best outcome so far. Only runs with this outcome are in the means
 * @status: the exit status of the last of them
 * @shortfall: what those runs failed to measure
 * @elapsed: their elapsed times
 * @duration: the times for which counting was on
 * @user: their commands' CPU times in user mode
 * @system: their commands' CPU times in kernel mode
 * @cpu_times: one series for each row
 * @readings: one series for each event of each row
 */
struct repeat {
	unsigned int runs;
	enum outcome best;
	int status;
	struct shortfall shortfall;
	struct series elapsed, duration, user, system;
	struct series *cpu_times;
	struct reading_series *readings;
};

/**
 * repeat_add() - add a run to the means
 * @repeat: the runs so far
 * @report: the run's totals. Its target's contexts must still be open
 * @outcome: how the run ended
 */
void repeat_add(struct repeat *repeat, const struct report *report,
		enum outcome outcome);

/**
 * repeat_finish() - replace a report's numbers with the means
 * @repeat: all the runs
 * @report: the report of the last run. It gets a note if any run was left out
 */
void repeat_finish(const struct repeat *repeat, struct report *report);

#endif /* STAT_REPEAT_H */
