/* SPDX-License-Identifier: MIT */
/* Reading the words that people type, and putting messages together. */
#ifndef PFMLIB_TEXT_H
#define PFMLIB_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks a function whose argument @n is a printf() format. */
#define PFMLIB_PRINTF(n) __attribute__((format(printf, n, (n) + 1)))

/* A word is a stretch of the caller's string, so it does not end in a NUL. */
struct pfmlib_word {
	const char *start;
	size_t len;
};

/* A message is put together in one of these. What does not fit is cut off. */
struct pfmlib_text {
	char s[768];
	size_t len;
};

/*
 * Returns @c in upper case. toupper() will not do, because it follows the
 * locale, and in Turkish the capital of "i" is not "I".
 */
static inline int pfmlib_upper(char c)
{
	return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

/* Returns the precision for "%.*s" with which a message quotes @word. */
static inline int pfmlib_shown(struct pfmlib_word word)
{
	return word.len < 128 ? (int)word.len : 128;
}

#pragma GCC visibility push(hidden)

/**
 * pfmlib_word() - make a word of a whole string
 * @s: the string, which must outlive the word
 */
struct pfmlib_word pfmlib_word(const char *s);

/**
 * pfmlib_trim() - drop the white space at both ends of a word
 * @word: the word
 */
struct pfmlib_word pfmlib_trim(struct pfmlib_word word);

/**
 * pfmlib_unquote() - take off the quotes, if a word has one at each end
 * @word: the word
 * @quote: the quotation mark
 */
struct pfmlib_word pfmlib_unquote(struct pfmlib_word word, char quote);

/**
 * pfmlib_cut() - take the next word of a list
 * @rest: the list, which loses that word and the separator after it
 * @separators: the characters that end a word
 * @word: receives the word, trimmed. It may be empty
 *
 * Return: false if the last word had been taken already.
 */
bool pfmlib_cut(struct pfmlib_word *rest, const char *separators,
		struct pfmlib_word *word);

/**
 * pfmlib_is() - tell whether a word is a name, in any letter case
 * @word: the word
 * @name: the name
 */
bool pfmlib_is(struct pfmlib_word word, const char *name);

/**
 * pfmlib_same() - tell whether two words are the same, in any letter case
 * @a: one word
 * @b: the other
 */
bool pfmlib_same(struct pfmlib_word a, struct pfmlib_word b);

/**
 * pfmlib_number() - read a whole word as a number
 * @word: the word, which is hexadecimal if it starts with "0x"
 * @base: the base of any other word. As in C, 0 means octal after a leading
 *	zero, and otherwise decimal
 * @value: receives the number
 *
 * Return: false if the word is not a number, or does not fit in 64 bits.
 */
bool pfmlib_number(struct pfmlib_word word, int base, uint64_t *value);

/**
 * pfmlib_add() - append to a message
 * @text: the message
 * @fmt: a printf() format
 * @...: its arguments
 */
void pfmlib_add(struct pfmlib_text *text, const char *fmt, ...)
	PFMLIB_PRINTF(2);

/**
 * pfmlib_separator() - choose what goes before an item, as in "A, B and C"
 * @i: the index of the item
 * @count: the number of items
 * @last: what goes before the last item
 */
const char *pfmlib_separator(unsigned int i, unsigned int count,
			     const char *last);

#pragma GCC visibility pop

#endif /* PFMLIB_TEXT_H */
