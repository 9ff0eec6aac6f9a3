// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <pfmlib/base/text.h>

#include "util/alloc.h"
#include "util/base.h"
#include "util/cli.h"

static const struct absent *absent_options = (const struct absent[]){ {} };

void cli_set_absent(const struct absent *absent)
{
	absent_options = absent;
}

void cli_refuse_absent(const struct absent *absent, const char *name)
{
	for (; absent->names; absent++) {
		struct pfmlib_word rest = pfmlib_word(absent->names), word;

		while (pfmlib_cut(&rest, " ", &word))
			if (word.len == strlen(name) &&
			    !strncmp(word.start, name, word.len))
				die("perf's %s is not supported: %s", name,
				    absent->advice);
	}
}

/* Unless the bad option is perf's, getopt_long() meets it again, and says what is wrong. */
static void __attribute__((noreturn))
refuse(int argc, char **argv, const char *letters, const struct option *options)
{
	const char *word = argv[optind - 1];

	cli_refuse_absent(absent_options,
			  optopt ? xasprintf("-%c", optopt) :
				   xasprintf("%.*s", (int)strcspn(word, "="),
					     word));
	opterr = true;
	optind = 0;
	while (getopt_long(argc, argv, letters, options, NULL) != '?' &&
	       optind < argc)
		continue;
	die("try \"%s --help\"", argv[0]);
}

int cli_option(int argc, char **argv, const char *letters,
	       const struct option *options, const char *help)
{
	int option;

	opterr = false;
	option = getopt_long(argc, argv, letters, options, NULL);
	if (option == '?')
		refuse(argc, argv, letters, options);
	if (option == 'h') {
		fputs(help, stdout);
		cli_flush();
		exit(EXIT_SUCCESS);
	}
	return option;
}

void cli_once(const struct option *options, int option, const char *lists)
{
	static const char *earlier[MAX_OPTION];

	while (options->name && options->val != option)
		options++;
	if (!options->has_arg || (option <= UCHAR_MAX && strchr(lists, option)))
		return;
	if (earlier[option] && strcmp(earlier[option], optarg) != 0)
		die("%s takes one value for the whole run, and has both \"%s\" and \"%s\"",
		    option > UCHAR_MAX ? xasprintf("--%s", options->name) :
					 xasprintf("-%c", option),
		    earlier[option], optarg);
	earlier[option] = optarg;
}

void cli_flush(void)
{
	if (fflush(stdout) || ferror(stdout))
		die_errno("cannot write the output");
}

/* A suffix that may follow a number. An array of them ends with a NULL @suffix. */
struct unit {
	const char *suffix;
	uint64_t factor;
};

/*
 * Parse a number that ends in one of @units, and store the product in *@value.
 * Return: false if @text is anything else, or if the product overflows.
 */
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
