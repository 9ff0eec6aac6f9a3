/* SPDX-License-Identifier: MIT */
/* The report of a process's marks, as a table for people. */
#ifndef METER_TABLE_H
#define METER_TABLE_H

#include <stdbool.h>
#include <stdio.h>

#include <jansson.h>

#pragma GCC visibility push(hidden)

/**
 * meter_print_table() - print a report as text, the same in every locale
 * @report: the result of meter_document()
 * @out: the stream to print on
 *
 * Return: false for lack of memory.
 */
bool meter_print_table(const json_t *report, FILE *out);

#pragma GCC visibility pop

#endif /* METER_TABLE_H */
