// SPDX-License-Identifier: MIT
/*
 * mbrtowc() knows UTF-8 only in a UTF-8 locale. glibc loads even C.UTF-8 from a
 * file, which a container or an initramfs may lack, and names must survive
 * there too. So iconv() decodes, with the converter that is built into glibc.
 */
#include <ctype.h>
#include <iconv.h>
#include <locale.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

#include "util/alloc.h"
#include "util/base.h"
#include "util/utf8.h"

#define REPLACEMENT "\xef\xbf\xbd"

/* glibc decodes higher values too, but they are not Unicode, and JSON refuses them. */
#define MAX_CODE_POINT 0x10ffff

/* A C1 control is encoded as this byte, and then its own code point. */
#define C1_FIRST_BYTE 0xc2
#define C1_LAST	      0x9f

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

size_t utf8_control_length(const char *text)
{
	const unsigned char *bytes = (const unsigned char *)text;

	if (bytes[0] == C1_FIRST_BYTE && bytes[1] <= C1_LAST)
		return 2;
	return isascii(bytes[0]) && iscntrl(bytes[0]);
}

char *utf8_printable(const char *text, size_t size)
{
	char *clean = utf8_sanitize(text, strnlen(text, size)), *end = clean;
	size_t length;

	for (const char *at = clean; *at; at += length ?: 1) {
		length = utf8_control_length(at);
		*end++ = length ? '?' : *at;
	}
	*end = '\0';
	return clean;
}

/* wcwidth() is asked in C.UTF-8, so that the user's own locale changes nothing. */
static int width_of(wchar_t character)
{
	static locale_t utf8;
	locale_t previous;
	int width;

	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	previous = uselocale(utf8);
	width = wcwidth(character);
	uselocale(previous);
	return width < 0 ? 1 : width;
}

size_t utf8_width(const char *text)
{
	size_t size = strlen(text), width = 0;
	wchar_t character;

	for (size_t at = 0, length; at < size; at += length ?: 1) {
		length = decode(text + at, size - at, &character);
		/* A character of one byte is ASCII, and needs no locale. */
		width += length > 1 ? width_of(character) : 1;
	}
	return width;
}
