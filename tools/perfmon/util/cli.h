/* SPDX-License-Identifier: MIT */
/* Parsing options and their values. Each function exits if the user has erred. */
#ifndef UTIL_CLI_H
#define UTIL_CLI_H

#include <getopt.h>
#include <stdint.h>

/* An option without a letter has a number from 256 up to this. */
#define MAX_OPTION 512

/**
 * struct absent - options or subcommands of perf's that we lack
 * @names: their names, such as "-T --transaction", with a space between two
 * @advice: what to do instead, which follows "perf's X is not supported: "
 *
 * An array of these ends with an empty element.
 */
struct absent {
	const char *names;
	const char *advice;
};

/* This is the advice where perf itself is the answer, even if it is hidden by an alias. */
#define USE_PERF(subcommand) "use \"command perf " subcommand "\""

/**
 * cli_refuse_absent() - exit with the advice for a name, if it has any
 * @absent: the names that we lack
 * @name: an option with its dashes, or a subcommand
 */
void cli_refuse_absent(const struct absent *absent, const char *name);

/**
 * cli_set_absent() - tell cli_option() which of perf's options the subcommand lacks
 * @absent: those options
 */
void cli_set_absent(const struct absent *absent);

/**
 * cli_option() - get the next option, as getopt_long() does
 * @argc: the number of arguments
 * @argv: the arguments
 * @letters: the short options
 * @options: the long options
 * @help: the text to print, before exiting, if the option is 'h'
 *
 * Return: the option, or -1 after the last one.
 */
int cli_option(int argc, char **argv, const char *letters,
	       const struct option *options, const char *help);

/**
 * cli_once() - refuse an option that came earlier with a different value
 * @options: the long options
 * @option: the option that cli_option() has just returned
 * @lists: the letters of the options whose values add up, which may be repeated
 *
 * Without this check, the later value would silently replace the earlier one.
 */
void cli_once(const struct option *options, int option, const char *lists);

/**
 * cli_flush() - flush stdout, and exit if any of its output could not be written
 */
void cli_flush(void);

/**
 * cli_number() - parse a whole number
 * @option: the option's name, for the error message
 * @text: a decimal or 0x number, which may have spaces around it
 * @least: the smallest value to accept
 * @most: the largest value to accept
 *
 * Return: the number.
 */
uint64_t cli_number(const char *option, const char *text, uint64_t least,
		    uint64_t most);

/**
 * cli_amount() - parse a positive number that may have a decimal suffix
 * @option: the option's name, for the error message
 * @text: a number, which may end in k, M or G for a thousand, million or billion
 * @most: the largest value to accept
 *
 * Return: the number.
 */
uint64_t cli_amount(const char *option, const char *text, uint64_t most);

/**
 * cli_size() - parse a size of memory
 * @option: the option's name, for the error message
 * @text: a number of pages, or a number with a unit such as B, K, KB or MiB
 * @most: the largest size to accept, in bytes
 *
 * Return: the size in bytes.
 */
uint64_t cli_size(const char *option, const char *text, uint64_t most);

#endif /* UTIL_CLI_H */
