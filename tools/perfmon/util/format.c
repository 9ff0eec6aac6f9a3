// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "util/alloc.h"
#include "util/format.h"

#define LINE_WIDTH 79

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

static void put_quoted(const char *word, FILE *out)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";

	if (*word && !word[strspn(word, plain)]) {
		fputs(word, out);
		return;
	}
	fputc('\'', out);
	for (; *word; word++)
		if (*word == '\'')
			fputs("'\\''", out);
		else
			fputc(*word, out);
	fputc('\'', out);
}

char *shell_quote(char *const *argv)
{
	size_t size;
	char *line;
	FILE *out;

	out = memstream_open(&line, &size);
	for (; *argv; argv++) {
		put_quoted(*argv, out);
		if (argv[1])
			fputc(' ', out);
	}
	memstream_close(out);
	return line;
}

char *insert_commas(const char *number)
{
	char *text = xcalloc(2 * strlen(number) + 1, 1), *end = text;
	size_t left;

	if (*number == '-')
		*end++ = *number++;
	for (left = strspn(number, "0123456789"); *number; number++) {
		*end++ = *number;
		if (left && --left && left % 3 == 0)
			*end++ = ',';
	}
	return text;
}

char *word_copy(struct pfmlib_word word)
{
	return xasprintf("%.*s", (int)word.len, word.start ?: "");
}

char *lower_case(struct pfmlib_word word)
{
	char *text = word_copy(word);

	for (char *c = text; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	return text;
}
