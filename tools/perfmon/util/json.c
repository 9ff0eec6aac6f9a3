// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "util/base.h"
#include "util/json.h"
#include "util/utf8.h"

/*
 * Jansson would seed its hash tables with random bytes, which can block for
 * seconds after a boot. No key comes from outside, so a fixed seed is safe.
 */
json_t *document_new(void)
{
	json_object_seed(1);
	return json_object();
}

/*
 * Jansson leaves DEL and the C1 controls as they are. They can only be inside
 * strings, and the last byte of each is its code point.
 */
void document_print(json_t *root, FILE *out)
{
	char *text = json_dumps(root, JSON_REAL_PRECISION(12));
	size_t length;

	if (!text)
		die("out of memory");
	for (const char *at = text; *at; at += length ?: 1) {
		length = utf8_control_length(at);
		if (length)
			fprintf(out, "\\u%04x", (unsigned char)at[length - 1]);
		else
			fputc(*at, out);
	}
	fputc('\n', out);
	free(text);
	json_decref(root);
}

json_t *pack_text(const char *text, size_t size)
{
	char *clean = utf8_sanitize(text, strnlen(text, size));
	json_t *string = json_string(clean);

	free(clean);
	return string;
}
