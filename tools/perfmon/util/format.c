// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <string.h>

#include "util/format.h"

#define LINE_WIDTH 79

const char *format_with_commas(uint64_t n, struct digits *buffer)
{
	char *text = buffer->text + sizeof(buffer->text) - 1;

	*text = '\0';
	for (int digits = 0; n || !digits; digits++, n /= 10) {
		if (digits && digits % 3 == 0)
			*--text = ',';
		*--text = '0' + n % 10;
	}
	return text;
}

void print_wrapped(const char *text, int indent, FILE *out)
{
	int column = 0;

	while (*(text += strspn(text, " \t\n"))) {
		int length = strcspn(text, " \t\n");

		if (column && column + 1 + length > LINE_WIDTH) {
			fputc('\n', out);
			column = 0;
		}
		column += fprintf(out, "%*s%.*s", column ? 1 : indent, "",
				  length, text);
		text += length;
	}
	if (column)
		fputc('\n', out);
}
