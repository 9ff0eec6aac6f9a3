// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli.h"

#define LINE_WIDTH 79

int cli_option(int argc, char **argv, const char *letters,
	       const struct option *options, const char *help)
{
	int option = getopt_long(argc, argv, letters, options, NULL);

	if (option == '?')
		die("try \"%s --help\"", argv[0]);
	if (option == 'h') {
		fputs(help, stdout);
		exit(EXIT_SUCCESS);
	}
	return option;
}

uint64_t cli_number(const char *option, const char *text, uint64_t least,
		    uint64_t most)
{
	const char *start = text + strspn(text, " \t");
	uint64_t value;
	char *end;

	errno = 0;
	value = strtoull(start, &end, strncasecmp(start, "0x", 2) ? 10 : 16);
	if (!isdigit((unsigned char)*start) || end[strspn(end, " \t")] ||
	    errno || value < least || value > most)
		die("%s takes a whole number from %" PRIu64 " to %" PRIu64
		    ", not \"%s\"",
		    option, least, most, text);
	return value;
}

void *xcalloc(size_t count, size_t size)
{
	void *memory = calloc(count ?: 1, size);

	if (!memory)
		die("out of memory");
	return memory;
}

char *xasprintf(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	if (vasprintf(&text, fmt, args) < 0)
		die("out of memory");
	va_end(args);
	return text;
}

/* The room doubles whenever @count reaches a power of two. */
void *xgrow(void *array, size_t count, size_t size)
{
	if (!(count & (count - 1)))
		array = reallocarray(array, count ? 2 * count : 1, size);
	if (!array)
		die("out of memory");
	memset((char *)array + count * size, 0, size);
	return array;
}

const char *group_digits(uint64_t n, struct digits *buffer)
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

uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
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
