/* SPDX-License-Identifier: MIT */
/* The file or stream that "stat" writes its reports to. There is only one. */
#ifndef STAT_OUTPUT_H
#define STAT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

#include "stat/options.h"

/**
 * output_open() - open the output, or exit
 * @o: the options, of which -o, --append and --log-fd matter
 *
 * A run that fails to start must change no file. So an existing file keeps its
 * contents until the first write, and a new file is removed at exit if it is
 * empty.
 *
 * Return: the stream.
 */
FILE *output_open(const struct stat_options *o);

/**
 * output_is_empty() - tell whether the output has nothing in it yet
 *
 * Return: false only for a file that has contents.
 */
bool output_is_empty(void);

/**
 * output_flush() - write out everything that has been printed
 * @out: the result of output_open()
 *
 * Return: false if any write has failed. The first failure has been reported.
 */
bool output_flush(FILE *out);

#endif /* STAT_OUTPUT_H */
