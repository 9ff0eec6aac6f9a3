/* SPDX-License-Identifier: MIT */
/* The subcommands, and what they share: errors, memory, and typed numbers. */
#ifndef CLI_H
#define CLI_H

#include <err.h>
#include <getopt.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n)		  (1ULL << (n))
#define PRINTF(fmt, args) __attribute__((format(printf, fmt, args)))

#define BLANKS " \t\r\n"

#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC  1000000000ULL

/* As with env(1), so that ours differ from the statuses of most commands. */
#define STATUS_FAILED	 125
#define STATUS_NOT_RUN	 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNAL	 128

#define die(...)       errx(STATUS_FAILED, __VA_ARGS__)
#define die_errno(...) err(STATUS_FAILED, __VA_ARGS__)

/* Each gets the arguments from its own name on, and returns the exit status. */
int stat_main(int argc, char **argv);
int record_main(int argc, char **argv);
int list_main(int argc, char **argv);
int info_main(int argc, char **argv);
int check_main(int argc, char **argv);

/* getopt_long(), but it answers 'h' with @help, and exits after a mistake. */
int cli_option(int argc, char **argv, const char *letters,
	       const struct option *options, const char *help);

/*
 * Refuse @option if it came before with another value, which would be dropped.
 * The options whose letters are in @lists add their values up instead.
 */
void cli_once(const struct option *options, int option, const char *lists);

/* Exit if something that was printed on stdout could not be written. */
void cli_flush(void);

/* A decimal or 0x number, which may have spaces around it. */
uint64_t cli_number(const char *option, const char *text, uint64_t least,
		    uint64_t most);

/* The same, but it may end in k, M or G, for a thousand, million or billion. */
uint64_t cli_amount(const char *option, const char *text, uint64_t most);

/* A number of pages, or of bytes if it ends in a unit such as K, KB or MiB. */
uint64_t cli_size(const char *option, const char *text, uint64_t most);

/* These exit if there is no memory. */
void *xcalloc(size_t count, size_t size);
char *xasprintf(const char *fmt, ...) PRINTF(1, 2);
void *xgrow(void *array, size_t count, size_t size);

/* open_memstream() and its fclose(), which exit likewise. */
FILE *text_open(char **text, size_t *size);
void text_close(FILE *stream);

/* Add a zeroed element to an array that began as NULL, and point to it. */
#define append(array, count)                                             \
	({                                                               \
		(array) = xgrow(array, count, sizeof(typeof(*(array)))); \
		&(array)[(count)++];                                     \
	})

/* "1,234,567", in storage that lasts to the end of the enclosing block. */
struct digits {
	char text[sizeof("18,446,744,073,709,551,615")];
};

#define grouped(n) group_digits(n, &(struct digits){ "" })
const char *group_digits(uint64_t n, struct digits *buffer);

/* CLOCK_MONOTONIC, which samples carry too. */
uint64_t now_ns(void);

/* Print a paragraph in lines that fit a terminal. */
void print_wrapped(const char *text, int indent, FILE *out);

#endif /* CLI_H */
