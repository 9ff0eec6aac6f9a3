/* SPDX-License-Identifier: MIT */
/*
 * Names as UTF-8. To a program or the kernel a name is only bytes, and a thread's
 * may be cut in the middle of a character. JSON, however, accepts only valid UTF-8.
 *
 * The results do not depend on the locale. Only one thread at a time may call these.
 */
#ifndef METER_UTF8_H
#define METER_UTF8_H

#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

/**
 * meter_utf8_decode() - read the first character of a text
 * @text: the text
 * @size: its length in bytes, which is not 0
 * @character: receives the character
 *
 * Return: the character's length in bytes, or 0 if it is invalid.
 */
size_t meter_utf8_decode(const char *text, size_t size, wchar_t *character);

/**
 * meter_utf8_control() - measure the control character that starts a string
 * @text: valid UTF-8
 *
 * Terminals obey the C1 controls, U+0080 to U+009F, as they do those of ASCII.
 *
 * Return: its length in bytes, or 0 if the first character is not a control.
 */
size_t meter_utf8_control(const char *text);

/**
 * meter_utf8_clean() - make a copy of a name that is valid UTF-8
 * @text: the name, which ends at a null byte or after @size bytes
 * @size: the most bytes to read
 * @printable: also put "?" in place of each control character. A name must not
 *	send control sequences to a terminal, or make grep see a binary file
 *
 * Return: a string with U+FFFD in place of each invalid byte, which the caller
 * frees; or NULL for lack of memory.
 */
char *meter_utf8_clean(const char *text, size_t size, bool printable);

#pragma GCC visibility pop

#endif /* METER_UTF8_H */
