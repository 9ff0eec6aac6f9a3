// SPDX-License-Identifier: MIT
/*
 * libFuzzer's target for formulas. An input is a formula; after a null byte, that of the
 * metric "given" may follow. Whatever compiles must have the same value in brackets.
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vocabulary.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_in_brackets(const char *text, double value)
{
	struct formula formula;
	char *bracketed;
	double again;

	/* A backslash at the very end would quote the blank. */
	if (strchr(text, '\\') || asprintf(&bracketed, "( %s )", text) < 0)
		return;
	formula = formula_compile(bracketed, &test_vocabulary);
	if (formula.error && !strstr(formula.error, "nested"))
		abort();
	again = formula.error ? value : evaluate_by_length(&formula);
	if (again != value && !(isnan(again) && isnan(value)))
		abort();
	formula_free(&formula);
	free(bracketed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = calloc(size + 2, 1);
	struct formula formula;

	memcpy(text, data, size);
	given_formula = text + strlen(text) + 1;
	formula = formula_compile(text, &test_vocabulary);
	if (!formula.error)
		check_in_brackets(text, evaluate_by_length(&formula));
	formula_free(&formula);
	free(text);
	return 0;
}
