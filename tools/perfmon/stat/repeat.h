/* SPDX-License-Identifier: MIT */
/* The mean and the spread of repeated runs. */
#ifndef STAT_REPEAT_H
#define STAT_REPEAT_H

#include "stat/report.h"
#include "target/shortfall.h"

/* How a run ended, from the worst to the best. */
enum outcome {
	RUN_INTERRUPTED, /* A signal ended or interrupted it. */
	RUN_FAILED,	 /* Its command exited with a status other than 0. */
	RUN_SUCCEEDED,
};

/* Welford's running sums. A long double holds a 64-bit count exactly. */
struct series {
	long double mean;
	long double squares;
	unsigned int count;
};

/**
 * struct repeat - the runs so far, which all have the same rows. It starts zeroed
 * @runs: how many there were
 * @best: the best of their outcomes. Only runs with that one are in the mean
 * @shortfall: what those runs missed
 * @elapsed: their times
 * @user: and the command's in user mode
 * @system: and in the kernel
 * @cpu_times: one for each row
 * @readings: one for each event of each row
 */
struct repeat {
	unsigned int runs;
	enum outcome best;
	struct shortfall shortfall;
	struct series elapsed, user, system;
	struct series *cpu_times;
	struct reading_series *readings;
};

/* Take in the @report of a run, while its target is still open. */
void repeat_add(struct repeat *repeat, const struct report *report,
		enum outcome outcome);

/* Turn the last run's @report into that of the mean, and note what it left out. */
void repeat_finish(const struct repeat *repeat, struct report *report);

#endif /* STAT_REPEAT_H */
