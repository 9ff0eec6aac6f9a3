// SPDX-License-Identifier: MIT
/*
 * mbrtowc() knows UTF-8 only in a UTF-8 locale. glibc loads even C.UTF-8 from a
 * file, which a container or an initramfs may lack, and names must survive
 * there too. So iconv() decodes, with the converter that is built into glibc.
 */
#include <ctype.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "utf8.h"

#define REPLACEMENT "\xef\xbf\xbd"

/* glibc decodes higher values too, but they are not Unicode, and JSON refuses them. */
#define MAX_CODE_POINT 0x10ffff

/* A C1 control is encoded as this byte, and then its own code point. */
#define C1_FIRST_BYTE 0xc2
#define C1_LAST	      0x9f

size_t meter_utf8_decode(const char *text, size_t size, wchar_t *character)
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
	/* There is room for one character, so the conversion stops after that. */
	if ((intptr_t)decoder != -1)
		iconv(decoder, &in, &size, &out, &room);
	return room || *character > MAX_CODE_POINT ? 0 : in - text;
}

size_t meter_utf8_control(const char *text)
{
	const unsigned char *bytes = (const unsigned char *)text;

	if (bytes[0] == C1_FIRST_BYTE && bytes[1] <= C1_LAST)
		return 2;
	return isascii(bytes[0]) && iscntrl(bytes[0]);
}

char *meter_utf8_clean(const char *text, size_t size, bool printable)
{
	char *clean, *end;
	wchar_t character;

	size = strnlen(text, size);
	clean = calloc(size + 1, strlen(REPLACEMENT));
	if (!clean)
		return NULL;
	end = clean;
	for (size_t at = 0, length; at < size; at += length ?: 1) {
		length = meter_utf8_decode(text + at, size - at, &character);
		if (!length)
			end = stpcpy(end, REPLACEMENT);
		else if (printable && meter_utf8_control(text + at))
			*end++ = '?';
		else
			end = mempcpy(end, text + at, length);
	}
	return clean;
}
