// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <string.h>

#include <jansson.h>

#include "stat/utf8.h"
#include "util/alloc.h"

#define UTF8_MAX    4
#define REPLACEMENT "\xef\xbf\xbd"

/* The length of the first character, or 0. Unlike mblen(), it needs no locale. */
static size_t character_length(const char *text, size_t size)
{
	if (isascii(*text))
		return 1;
	for (size_t length = 2; length <= UTF8_MAX && length <= size;
	     length++) {
		json_t *valid = json_stringn(text, length);

		if (valid) {
			json_decref(valid);
			return length;
		}
	}
	return 0;
}

char *utf8_sanitize(const char *text, size_t size)
{
	char *clean = xcalloc(size + 1, strlen(REPLACEMENT)), *end = clean;

	for (size_t at = 0, length; at < size; at += length ?: 1) {
		length = character_length(text + at, size - at);
		end = length ? mempcpy(end, text + at, length) :
			       stpcpy(end, REPLACEMENT);
	}
	return clean;
}

size_t utf8_length(const char *text)
{
	size_t length = 0;

	/* Count all but the bytes that continue a character. */
	for (; *text; text++)
		length += (*text & 0xc0) != 0x80;
	return length;
}
