// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "util/cli.h"

#define LINE_WIDTH 79

int cli_option(int argc, char **argv, const char *letters,
	       const struct option *options, const char *help)
{
	int option = getopt_long(argc, argv, letters, options, NULL);

	if (option == '?')
		die("try \"%s --help\"", argv[0]);
	if (option == 'h') {
		fputs(help, stdout);
		cli_flush();
		exit(EXIT_SUCCESS);
	}
	return option;
}

void cli_once(const struct option *options, int option, const char *lists)
{
	static const char *earlier[UCHAR_MAX + 1];

	while (options->name && options->val != option)
		options++;
	if (!options->has_arg || option > UCHAR_MAX || strchr(lists, option))
		return;
	if (earlier[option] && strcmp(earlier[option], optarg) != 0)
		die("-%c takes one value for the whole run, and has both \"%s\" and \"%s\"",
		    option, earlier[option], optarg);
	earlier[option] = optarg;
}

void cli_flush(void)
{
	if (fflush(stdout) || ferror(stdout))
		die_errno("cannot write the output");
}

/* What may follow a number. A list of them ends with a null @suffix. */
struct unit {
	const char *suffix;
	uint64_t factor;
};

/* Return: whether @text is a number with one of @units, and fits in *@value. */
static bool read_number(const char *text, const struct unit *units,
			uint64_t *value)
{
	const char *start = text + strspn(text, BLANKS);
	size_t length;
	char *end;

	errno = 0;
	*value = strtoull(start, &end, strncasecmp(start, "0x", 2) ? 10 : 16);
	end += strspn(end, BLANKS);
	length = strcspn(end, BLANKS);
	if (!isdigit((unsigned char)*start) || errno ||
	    end[length + strspn(end + length, BLANKS)])
		return false;
	for (; units->suffix; units++)
		if (!strncasecmp(end, units->suffix, length) &&
		    !units->suffix[length])
			return !__builtin_mul_overflow(*value, units->factor,
						       value);
	return false;
}

uint64_t cli_number(const char *option, const char *text, uint64_t least,
		    uint64_t most)
{
	static const struct unit none[] = { { "", 1 }, {} };
	uint64_t value;

	if (!read_number(text, none, &value) || value < least || value > most)
		die("%s takes a whole number from %" PRIu64 " to %" PRIu64
		    ", not \"%s\"",
		    option, least, most, text);
	return value;
}

uint64_t cli_amount(const char *option, const char *text, uint64_t most)
{
	static const struct unit units[] = {
		{ "", 1 }, { "k", 1000 }, { "M", 1000000 }, { "G", 1000000000 },
		{},
	};
	uint64_t value;

	if (!read_number(text, units, &value) || !value || value > most)
		die("%s takes a whole number from 1 to %" PRIu64
		    ", which may end in k, M or G, not \"%s\"",
		    option, most, text);
	return value;
}

uint64_t cli_size(const char *option, const char *text, uint64_t most)
{
	const struct unit units[] = {
		{ "", getpagesize() }, { "B", 1 },	   { "K", BIT(10) },
		{ "KB", BIT(10) },     { "KiB", BIT(10) }, { "M", BIT(20) },
		{ "MB", BIT(20) },     { "MiB", BIT(20) }, {},
	};
	uint64_t value;

	if (!read_number(text, units, &value) || !value || value > most)
		die("%s takes a number of pages, or a size such as 512K, up to %" PRIu64
		    "M, not \"%s\"",
		    option, most >> 20, text);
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

FILE *text_open(char **text, size_t *size)
{
	FILE *stream = open_memstream(text, size);

	if (!stream)
		die("out of memory");
	return stream;
}

void text_close(FILE *stream)
{
	if (ferror(stream) || fclose(stream))
		die("out of memory");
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
