/* SPDX-License-Identifier: MIT */
/* The sum of many reports, which starts zeroed. */
#ifndef MERGE_SUM_H
#define MERGE_SUM_H

#include "reports/report.h"

/**
 * struct sum - the sum
 * @report: its figures and its notes
 * @processes: maps each process that has been seen to the name of its file
 */
struct sum {
	struct saved_report report;
	json_t *processes;
};

/**
 * sum_add() - add a report
 * @sum: the sum
 * @more: the report. It exits if the sum has one of the same process
 */
void sum_add(struct sum *sum, const struct saved_report *more);

/**
 * sum_finish() - add notes on what looks wrong with the reports as a whole
 * @sum: the sum
 */
void sum_finish(struct sum *sum);

#endif /* MERGE_SUM_H */
