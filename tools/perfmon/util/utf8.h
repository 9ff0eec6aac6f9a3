/* SPDX-License-Identifier: MIT */
/*
 * Names as UTF-8. To the kernel a name is only bytes, and it may cut a thread's
 * name in the middle of a character. JSON, however, accepts only valid UTF-8.
 *
 * The results do not depend on the user's locale.
 */
#ifndef UTIL_UTF8_H
#define UTIL_UTF8_H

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
 * utf8_control_length() - measure the control character that starts a string
 * @text: valid UTF-8
 *
 * Terminals obey the C1 controls, U+0080 to U+009F, as they do those of ASCII.
 *
 * Return: its length in bytes, or 0 if the first character is not a control.
 */
size_t utf8_control_length(const char *text);

/**
 * utf8_printable() - make a copy of a name that is harmless on a terminal
 * @text: the name, which ends at a null byte or after @size bytes
 * @size: the most bytes to read
 *
 * Programs choose their own names. A name must not send control sequences to the
 * terminal, or make grep take a report for a binary file.
 *
 * Return: as utf8_sanitize(), with "?" in place of each control character.
 */
char *utf8_printable(const char *text, size_t size);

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

#endif /* UTIL_UTF8_H */
