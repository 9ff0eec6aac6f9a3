// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <meter/names/tables.h>

#include "events/events.h"
#include "list/formula.h"
#include "util/alloc.h"
#include "util/base.h"

/* perf's deepest metrics refer to others through about ten levels. */
#define MAX_DEPTH 100

/* A formula may have these words, which take no counter. */
static const char *const keywords[] = {
	"if",
	"else",
	"min",
	"max",
	"d_ratio",
	"has_event",
	"source_count",
	"strcmp_cpuid_str",
	"duration_time",
};

static bool is_keyword(const char *word)
{
	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (!strcasecmp(word, keywords[i]))
			return true;
	return false;
}

/*
 * Take the word at *@at, and spell it as -e would. A formula has "@" in place of a
 * slash, and a backslash before a character that would be an operator.
 */
static char *take_word(const char **at)
{
	char *word = xcalloc(strlen(*at) + 1, 1), *end = word;

	for (;
	     isalnum((unsigned char)**at) || (**at && strchr("_.:@#\\", **at));
	     ++*at) {
		if (**at == '\\' && (*at)[1])
			*end++ = *++*at;
		else
			*end++ = **at == '@' ? '/' : **at;
	}
	return word;
}

static bool is_countable(const struct listing *listing, const char *word,
			 unsigned int depth);

static bool words_are_countable(const struct listing *listing, const char *at,
				unsigned int depth)
{
	bool result = depth < MAX_DEPTH;

	while (result && *at) {
		char *word = take_word(&at);

		if (!*word)
			at++;
		else if (!strchr("0123456789.#", *word) && !is_keyword(word))
			result = is_countable(listing, word, depth + 1);
		free(word);
	}
	return result;
}

/* Metrics share most of their words, so the answers are kept. */
static bool is_countable(const struct listing *listing, const char *word,
			 unsigned int depth)
{
	json_t *rows =
		meter_tables_get(events_tables()->metrics, pfmlib_word(word));
	const char *formula =
		meter_field(json_array_get(rows, 0), "MetricExpr");
	static json_t *known;
	bool result;

	known = known ?: json_object();
	if (json_object_get(known, word))
		return json_is_true(json_object_get(known, word));
	/* A metric that refers to itself finds this. */
	json_object_set_new(known, word, json_false());
	result = formula ? words_are_countable(listing, formula, depth) :
			   !listing_judge(listing, word).obstacle;
	json_object_set_new(known, word, json_boolean(result));
	return result;
}

bool formula_is_countable(const struct listing *listing, const char *metric)
{
	return is_countable(listing, metric, 0);
}
