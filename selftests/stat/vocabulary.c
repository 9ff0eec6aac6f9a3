// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vocabulary.h"

#define MAX_POWER 60

const char *given_formula;

static const char *define_power(unsigned long n)
{
	static char texts[MAX_POWER + 1][sizeof("power60 + power60")];

	if (!n || n > MAX_POWER)
		return "a";
	snprintf(texts[n], sizeof(texts[n]), "power%lu + power%lu", n - 1,
		 n - 1);
	return texts[n];
}

static const char *define(const struct vocabulary *self __attribute__((unused)),
			  const char *name)
{
	if (!strncmp(name, "power", strlen("power")))
		return define_power(strtoul(name + strlen("power"), NULL, 10));
	if (!strcmp(name, "twice"))
		return "a + a";
	if (!strcmp(name, "quadruple"))
		return "2 * twice";
	if (!strcmp(name, "circle"))
		return "a + circle";
	return strcmp(name, "given") ? NULL : given_formula;
}

static double answer(const struct vocabulary *self __attribute__((unused)),
		     enum question question, const char *word)
{
	if (question == ASK_HAS_EVENT)
		return strcmp(word, "missing") != 0;
	if (question == ASK_SOURCE_COUNT)
		return strlen(word);
	if (!strcmp(word, "on"))
		return 1;
	return strcmp(word, "off") ? NAN : 0;
}

const struct vocabulary test_vocabulary = { define, answer };

double evaluate_by_length(const struct formula *formula)
{
	double *counts = calloc(formula->nr_events + 1, sizeof(*counts)), value;

	for (size_t i = 0; i < formula->nr_events; i++)
		counts[i] = strlen(formula->events[i]);
	value = formula_evaluate(formula, counts);
	free(counts);
	return value;
}
