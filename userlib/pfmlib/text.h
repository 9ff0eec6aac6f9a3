/* SPDX-License-Identifier: MIT */
/* Reading what people type, and telling them what was wrong with it. */
#ifndef PFMLIB_TEXT_H
#define PFMLIB_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(a) (sizeof(a) / sizeof(*(a)))
#define UNUSED	      __attribute__((unused))

/* <ctype.h> follows the locale, and in Turkish "i" is no lower-case "I". */
static inline int pfmlib_upper(char c)
{
	return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

/* A stretch of the caller's string. */
struct pfmlib_word {
	const char *start;
	size_t len;
};

/* The precision for "%.*s": a message quotes no more than this of a word. */
static inline int pfmlib_shown(struct pfmlib_word word)
{
	return word.len < 128 ? (int)word.len : 128;
}

/* A message being put together. What does not fit is cut off. */
struct pfmlib_text {
	char s[768];
	size_t len;
};

/* The names that come closest to a misspelt one. */
struct pfmlib_nearest {
	struct pfmlib_word wanted;
	unsigned int count;
	struct {
		const char *name;
		unsigned int distance;
	} best[3];
};

#define PFMLIB_PRINTF(n) __attribute__((format(printf, n, (n) + 1)))

#pragma GCC visibility push(hidden)

/* text.c */
struct pfmlib_word pfmlib_word(const char *s);
struct pfmlib_word pfmlib_trim(struct pfmlib_word word);
bool pfmlib_cut(struct pfmlib_word *rest, const char *separators,
		struct pfmlib_word *word);
bool pfmlib_is(struct pfmlib_word word, const char *name);
bool pfmlib_number(struct pfmlib_word word, int base, uint64_t *value);
void pfmlib_add(struct pfmlib_text *text, const char *fmt, ...)
	PFMLIB_PRINTF(2);
const char *pfmlib_separator(unsigned int i, unsigned int count,
			     const char *last);

/* nearest.c */
void pfmlib_consider(struct pfmlib_nearest *nearest, const char *name);
void pfmlib_add_nearest(struct pfmlib_text *text,
			const struct pfmlib_nearest *nearest);

/* report.c */
void pfmlib_explain(const char *fmt, ...) PFMLIB_PRINTF(1);
bool pfmlib_set_quiet(bool quiet);
bool pfmlib_is_quiet(void);
void pfmlib_read_print_options(void);
bool pfmlib_is_debug(void);
bool pfmlib_is_verbose(void);
void pfmlib_print(const char *fmt, ...) PFMLIB_PRINTF(1);

#pragma GCC visibility pop

/* Record the reason for pfm_event_reason(), and evaluate to @err. */
#define pfmlib_fail(err, ...) (pfmlib_explain(__VA_ARGS__), (err))

#endif /* PFMLIB_TEXT_H */
