// SPDX-License-Identifier: MIT
/*
 * mbrtowc() and wcwidth() know UTF-8 only in a UTF-8 locale. glibc loads even
 * C.UTF-8 from a file, which a container or an initramfs may lack. So iconv() does
 * the decoding, with the same built-in converter that mbrtowc() would use, and the
 * widths are what wcwidth() said when perfmon was built.
 */
#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "stat/utf8.h"
#include "util/alloc.h"
#include "util/base.h"

#define REPLACEMENT "\xef\xbf\xbd"

/* glibc decodes higher values too, but they are not Unicode, and JSON refuses them. */
#define MAX_CODE_POINT 0x10ffff

/* The characters that do not take one column, in ascending order. */
static const struct width_range {
	wchar_t first;
	wchar_t last;
	unsigned int width;
} width_ranges[] = {
#include "utf8_widths.inc"
};

/* Return: the length of the first character in @text, or 0 if it is invalid. */
static size_t decode(const char *text, size_t size, wchar_t *character)
{
	char *in = (char *)text, *out = (char *)character;
	size_t room = sizeof(*character);
	static iconv_t decoder;

	if (isascii(*text)) {
		*character = (unsigned char)*text;
		return 1;
	}
	if (!decoder)
		decoder = iconv_open("WCHAR_T", "UTF-8");
	if ((intptr_t)decoder == -1)
		die_errno("cannot convert from UTF-8");
	/* There is room for one character, so the conversion stops after that. */
	iconv(decoder, &in, &size, &out, &room);
	return room || *character > MAX_CODE_POINT ? 0 : in - text;
}

char *utf8_sanitize(const char *text, size_t size)
{
	char *clean = xcalloc(size + 1, strlen(REPLACEMENT)), *end = clean;
	wchar_t character;

	for (size_t at = 0, length; at < size; at += length ?: 1) {
		length = decode(text + at, size - at, &character);
		end = length ? mempcpy(end, text + at, length) :
			       stpcpy(end, REPLACEMENT);
	}
	return clean;
}

static int compare_with_range(const void *key, const void *element)
{
	const struct width_range *range = element;
	wchar_t character = *(const wchar_t *)key;

	return character < range->first ? -1 : character > range->last;
}

static unsigned int width_of(wchar_t character)
{
	const struct width_range *range =
		bsearch(&character, width_ranges, ARRAY_SIZE(width_ranges),
			sizeof(*range), compare_with_range);

	return range ? range->width : 1;
}

size_t utf8_width(const char *text)
{
	size_t size = strlen(text), width = 0;
	wchar_t character;

	for (size_t at = 0, length; at < size; at += length ?: 1) {
		length = decode(text + at, size - at, &character);
		/* A character of one byte is ASCII, and needs no search. */
		width += length > 1 ? width_of(character) : 1;
	}
	return width;
}
