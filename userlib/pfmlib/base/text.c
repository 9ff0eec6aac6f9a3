// SPDX-License-Identifier: MIT
/* Reading the words that people type, and putting messages together. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "text.h"

struct pfmlib_word pfmlib_word(const char *s)
{
	return (struct pfmlib_word){ s, strlen(s) };
}

static bool is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

struct pfmlib_word pfmlib_trim(struct pfmlib_word word)
{
	while (word.len && is_space(word.start[0])) {
		word.start++;
		word.len--;
	}
	while (word.len && is_space(word.start[word.len - 1]))
		word.len--;
	return word;
}

struct pfmlib_word pfmlib_unquote(struct pfmlib_word word, char quote)
{
	if (word.len > 1 && word.start[0] == quote &&
	    word.start[word.len - 1] == quote)
		return (struct pfmlib_word){ word.start + 1, word.len - 2 };
	return word;
}

bool pfmlib_cut(struct pfmlib_word *rest, const char *separators,
		struct pfmlib_word *word)
{
	size_t len = 0;

	if (!rest->start)
		return false;
	while (len < rest->len && !strchr(separators, rest->start[len]))
		len++;
	*word = pfmlib_trim((struct pfmlib_word){ rest->start, len });
	if (len == rest->len) {
		*rest = (struct pfmlib_word){ NULL, 0 };
	} else {
		rest->start += len + 1;
		rest->len -= len + 1;
	}
	return true;
}

bool pfmlib_is(struct pfmlib_word word, const char *name)
{
	for (size_t i = 0; i < word.len; i++)
		if (!name[i] ||
		    pfmlib_upper(word.start[i]) != pfmlib_upper(name[i]))
			return false;
	return !name[word.len];
}

bool pfmlib_same(struct pfmlib_word a, struct pfmlib_word b)
{
	if (a.len != b.len)
		return false;
	for (size_t i = 0; i < a.len; i++)
		if (pfmlib_upper(a.start[i]) != pfmlib_upper(b.start[i]))
			return false;
	return true;
}

bool pfmlib_number(struct pfmlib_word word, int base, uint64_t *value)
{
	static const char digits[] = "0123456789ABCDEF";
	size_t i = 0;

	if (!word.len)
		return false;
	if (word.len > 2 && word.start[0] == '0' &&
	    pfmlib_upper(word.start[1]) == 'X') {
		base = 16;
		i = 2;
	} else if (!base) {
		base = word.start[0] == '0' ? 8 : 10;
	}

	for (*value = 0; i < word.len; i++) {
		const char *digit =
			memchr(digits, pfmlib_upper(word.start[i]), base);

		if (!digit || __builtin_mul_overflow(*value, base, value) ||
		    __builtin_add_overflow(*value, digit - digits, value))
			return false;
	}
	return true;
}

void pfmlib_add(struct pfmlib_text *text, const char *fmt, ...)
{
	char *end = text->s + text->len;
	va_list args;

	va_start(args, fmt);
	vsnprintf(end, sizeof(text->s) - text->len, fmt, args);
	va_end(args);
	text->len += strlen(end);
}

const char *pfmlib_separator(unsigned int i, unsigned int count,
			     const char *last)
{
	if (!i)
		return "";
	return i + 1 == count ? last : ", ";
}
