/* SPDX-License-Identifier: MIT */
/* The two formats of "perfmon merge". Documentation/marks.md lists the keys. */
#ifndef MERGE_PRINT_H
#define MERGE_PRINT_H

#include <stdio.h>

#include "reports/report.h"

/**
 * print_sum_text() - print a sum for people to read
 * @sum: the sum
 * @out: the stream to print on
 */
void print_sum_text(const struct saved_report *sum, FILE *out);

/**
 * print_sum_json() - print a sum as one line of JSON
 * @sum: the sum
 * @out: the stream to print on
 */
void print_sum_json(const struct saved_report *sum, FILE *out);

#endif /* MERGE_PRINT_H */
