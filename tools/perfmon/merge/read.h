/* SPDX-License-Identifier: MIT */
/* Reading the reports of marks, of "perfmon stat" and of "perfmon merge". */
#ifndef MERGE_READ_H
#define MERGE_READ_H

#include "merge/sum.h"

/* This is the newest format of the marks' and of merged reports. */
#define REPORT_VERSION 1

/**
 * read_reports() - add the reports of one file to a sum
 * @sum: the sum
 * @path: the file, or "-" for stdin. It may have several reports in a row
 *
 * It exits, and names the file and the cause, if that is damaged or of another kind.
 */
void read_reports(struct sum *sum, const char *path);

#endif /* MERGE_READ_H */
