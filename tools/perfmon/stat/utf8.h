/* SPDX-License-Identifier: MIT */
/*
 * Names as UTF-8. To the kernel a name is only bytes, and it may cut a thread's
 * name in the middle of a character. JSON, however, accepts only valid UTF-8.
 *
 * The results do not depend on the user's locale.
 */
#ifndef STAT_UTF8_H
#define STAT_UTF8_H

#include <stddef.h>

/**
 * utf8_sanitize() - make a copy of some text that is valid UTF-8
 * @text: the text, which need not end in a null byte
 * @size: its length in bytes
 *
 * Return: a string, which the caller frees. It has U+FFFD in place of each byte
 * that is not part of a valid character.
 */
char *utf8_sanitize(const char *text, size_t size);

/**
 * utf8_width() - measure a string as a terminal would show it
 * @text: the string
 *
 * An East Asian character takes two columns, and a combining mark takes none.
 * That needs the locale C.UTF-8 to be installed; without it, each takes one.
 * A control character or an invalid byte takes the one column of its replacement.
 *
 * Return: the number of columns.
 */
size_t utf8_width(const char *text);

#endif /* STAT_UTF8_H */
