// SPDX-License-Identifier: MIT
/* Suggest what a misspelt name may have meant. */
#include <limits.h>
#include <string.h>

#include "bits.h"
#include "nearest.h"
#include "text.h"

/* No name is this long, so a longer word is no misspelling. */
#define LONGEST 96

static unsigned int min(unsigned int a, unsigned int b)
{
	return a < b ? a : b;
}

/*
 * Counts the edits that turn @word into @name, which is Levenshtein's distance.
 * With @part, it counts those that turn @word into any stretch of @name.
 */
static unsigned int edits(struct pfmlib_word word, const char *name, bool part)
{
	unsigned int column[LONGEST + 1], best = UINT_MAX;

	for (unsigned int i = 0; i <= word.len; i++)
		column[i] = i;
	for (; *name; name++) {
		unsigned int diagonal = column[0];

		column[0] += !part;
		for (size_t i = 1; i <= word.len; i++) {
			bool differ = pfmlib_upper(word.start[i - 1]) !=
				      pfmlib_upper(*name);
			unsigned int cost =
				min(min(column[i], column[i - 1]) + 1,
				    diagonal + differ);

			diagonal = column[i];
			column[i] = cost;
		}
		best = min(best, column[word.len]);
	}
	return part ? best : column[word.len];
}

/* Misspellings of the whole name rank before those of a part of it. */
static unsigned int distance(struct pfmlib_word word, const char *name)
{
	unsigned int whole = edits(word, name, false), part;

	if (whole <= (word.len + 2) / 3)
		return whole;
	part = edits(word, name, true);
	if (word.len >= 3 && part <= word.len / 5)
		return (1 + part) * LONGEST + min(whole, LONGEST - 1);
	return UINT_MAX;
}

void pfmlib_consider(struct pfmlib_nearest *nearest, const char *name)
{
	unsigned int d, at;

	if (nearest->wanted.len > LONGEST)
		return;
	d = distance(nearest->wanted, name);
	if (d == UINT_MAX)
		return;

	for (at = 0; at < nearest->count; at++)
		if (d < nearest->best[at].distance)
			break;
	if (at == ARRAY_SIZE(nearest->best))
		return;
	if (nearest->count < ARRAY_SIZE(nearest->best))
		nearest->count++;
	memmove(&nearest->best[at + 1], &nearest->best[at],
		(nearest->count - at - 1) * sizeof(*nearest->best));
	nearest->best[at].name = name;
	nearest->best[at].distance = d;
}

void pfmlib_add_nearest(struct pfmlib_text *text,
			const struct pfmlib_nearest *nearest)
{
	if (!nearest->count)
		return;
	pfmlib_add(text, "; did you mean ");
	for (unsigned int i = 0; i < nearest->count; i++)
		pfmlib_add(text, "%s%s",
			   pfmlib_separator(i, nearest->count, " or "),
			   nearest->best[i].name);
	pfmlib_add(text, "?");
}
