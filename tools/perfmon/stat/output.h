/* SPDX-License-Identifier: MIT */
/* Where "stat" writes, of which a process has one. */
#ifndef STAT_OUTPUT_H
#define STAT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Open @path, which is NULL for stderr and "-" for stdout. Until something is
 * written, an earlier file keeps its contents, and a new one goes at our exit.
 */
FILE *output_open(const char *path);

/* Return: false if any write has failed. That has been reported, once. */
bool output_flush(FILE *out);

#endif /* STAT_OUTPUT_H */
