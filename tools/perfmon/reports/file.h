/* SPDX-License-Identifier: MIT */
/* Reading the reports of marks, of "perfmon stat" and of "perfmon merge". */
#ifndef REPORTS_FILE_H
#define REPORTS_FILE_H

#include "reports/report.h"

/**
 * struct report_file - a file that may have several reports in a row
 * @path: its name, for messages
 * @text: its contents
 * @at: where the next report starts
 * @end: the end of @text
 */
struct report_file {
	const char *path;
	char *text;
	const char *at;
	const char *end;
};

/**
 * report_file_open() - read a file into memory
 * @file: receives it
 * @path: the file, or "-" for stdin. It must last as long as the reports do
 *
 * It exits, and names the file and the cause, if that is of another kind.
 */
void report_file_open(struct report_file *file, const char *path);

/**
 * report_file_next() - take the next report, of which a file has at least one
 * @file: the file
 * @report: receives the report, which the caller frees with saved_report_free()
 *
 * The intervals of "stat -I" are skipped, because its total includes them. It
 * exits, and names the file and the cause, if that is damaged or of another kind.
 *
 * Return: false after the last report. The file is then closed.
 */
bool report_file_next(struct report_file *file, struct saved_report *report);

#endif /* REPORTS_FILE_H */
