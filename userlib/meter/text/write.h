/* SPDX-License-Identifier: MIT */
/* Writing from inside a program, without disturbing it. */
#ifndef METER_WRITE_H
#define METER_WRITE_H

#include "../../pfmlib/base/text.h"

#pragma GCC visibility push(hidden)

/**
 * meter_write() - write all of a text, and raise no signal if that fails
 * @fd: the descriptor
 * @text: the text
 * @size: its length in bytes
 *
 * Return: 0, or an errno.
 */
int meter_write(int fd, const char *text, size_t size);

/**
 * meter_say() - print one line on stderr, after the program's name
 * @fmt: a printf() format, without the newline
 * @...: its arguments
 */
void meter_say(const char *fmt, ...) PFMLIB_PRINTF(1);

#pragma GCC visibility pop

#endif /* METER_WRITE_H */
