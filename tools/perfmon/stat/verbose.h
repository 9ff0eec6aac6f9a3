/* SPDX-License-Identifier: MIT */
/* The output of -v and of --dry-run. */
#ifndef STAT_VERBOSE_H
#define STAT_VERBOSE_H

#include <stdio.h>

#include "stat/report.h"
#include "stat/selection.h"

/**
 * verbose_selection() - print how each entry is counted, and each metric's formula
 * @selection: the selection
 * @out: the stream to print on
 */
void verbose_selection(const struct selection *selection, FILE *out);

/**
 * verbose_readings() - print each raw count with its times enabled and running, as perf does
 * @report: the totals of a run
 * @out: the stream to print on
 */
void verbose_readings(const struct report *report, FILE *out);

#endif /* STAT_VERBOSE_H */
