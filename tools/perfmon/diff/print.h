/* SPDX-License-Identifier: MIT */
/* The two formats of "perfmon diff". Documentation/diff.md lists the keys. */
#ifndef DIFF_PRINT_H
#define DIFF_PRINT_H

#include <stdio.h>

#include "diff/compare.h"
#include "diff/gate.h"

/**
 * print_diff_text() - print a comparison for people to read
 * @comparison: the comparison
 * @out: the stream to print on
 */
void print_diff_text(const struct comparison *comparison, FILE *out);

/**
 * print_diff_json() - print a comparison as one line of JSON
 * @comparison: the comparison
 * @gate: what the gate made of it
 * @out: the stream to print on
 */
void print_diff_json(const struct comparison *comparison,
		     const struct gate *gate, FILE *out);

#endif /* DIFF_PRINT_H */
