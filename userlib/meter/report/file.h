/* SPDX-License-Identifier: MIT */
/* Writing a report to a file, and never over another process's. */
#ifndef METER_FILE_H
#define METER_FILE_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

/**
 * meter_save() - write a report
 * @path: where it is wanted
 * @text: the report
 * @size: its length in bytes
 *
 * A device, a pipe, or the file that is stdout or stderr, is added to. If another
 * file with contents has that name, the report gets a name beside it, and a line on
 * stderr says so. A process's later reports replace its first.
 *
 * Return: 0, or an errno.
 */
int meter_save(const char *path, const char *text, size_t size);

/**
 * meter_add_to_stream() - write a report to stdout or stderr
 * @fd: STDOUT_FILENO or STDERR_FILENO
 * @text: the report
 * @size: its length in bytes
 *
 * Return: 0, or an errno.
 */
int meter_add_to_stream(int fd, const char *text, size_t size);

#pragma GCC visibility pop

#endif /* METER_FILE_H */
