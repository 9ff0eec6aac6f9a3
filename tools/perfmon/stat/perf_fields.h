/* SPDX-License-Identifier: MIT */
/*
 * Writing lines as perf's -x and -j do. The two have the same fields in the same order, and
 * differ in punctuation and in the number of decimals.
 */
#ifndef STAT_PERF_FIELDS_H
#define STAT_PERF_FIELDS_H

#include <stdbool.h>
#include <stdio.h>

#include "stat/report.h"

/**
 * struct perf_line - a line that is being written
 * @report: the report that it is of
 * @out: the stream to print on
 * @is_json: it is for -j
 * @has_fields: a field has been written
 */
struct perf_line {
	const struct report *report;
	FILE *out;
	bool is_json;
	bool has_fields;
};

/**
 * perf_line_start() - start a line with its time and its place, if it has those
 * @report: the report
 * @row: the row that the line is of
 * @i: the entry that it is of
 * @out: the stream to print on
 */
struct perf_line perf_line_start(const struct report *report,
				 const struct row *row, size_t i, FILE *out);

/**
 * perf_number() - write a field that has no quotes in JSON
 * @line: the line
 * @key: the field's name in JSON
 * @text: its value, which this frees
 */
void perf_number(struct perf_line *line, const char *key, char *text);

/**
 * perf_text() - write a field that is a string in JSON
 * @line: the line
 * @key: the field's name in JSON
 * @text: its value, which may have any bytes in it
 */
void perf_text(struct perf_line *line, const char *key, const char *text);

/**
 * perf_line_end() - end a line
 * @line: the line
 */
void perf_line_end(const struct perf_line *line);

#endif /* STAT_PERF_FIELDS_H */
