/* SPDX-License-Identifier: MIT */
/* Names are bytes, and the kernel cuts a thread's in the middle of a letter. */
#ifndef STAT_UTF8_H
#define STAT_UTF8_H

#include <stddef.h>

/* A copy of @text, to be freed, with U+FFFD for each byte that is not UTF-8. */
char *utf8_sanitize(const char *text, size_t size);

/* The number of characters in valid UTF-8. */
size_t utf8_length(const char *text);

#endif /* STAT_UTF8_H */
