/* SPDX-License-Identifier: MIT */
/* The file or stream that "stat" writes its reports to. There is only one. */
#ifndef STAT_OUTPUT_H
#define STAT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/**
 * output_open() - open the output, or exit
 * @path: a file, "-" for stdout, or NULL for stderr
 *
 * A run that fails to start must change no file. So an existing file keeps its
 * contents until the first write, and a new file is removed at exit if it is
 * empty.
 *
 * Return: the stream.
 */
FILE *output_open(const char *path);

/**
 * output_flush() - write out everything that has been printed
 * @out: the result of output_open()
 *
 * Return: false if any write has failed. The first failure has been reported.
 */
bool output_flush(FILE *out);

#endif /* STAT_OUTPUT_H */
