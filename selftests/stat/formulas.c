// SPDX-License-Identifier: MIT
/* The formulas of metrics: what they compute, which events they need, and their errors. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kselftest_harness.h"
#include "metrics/formula.h"
#include "vocabulary.h"

#define RANDOM_FORMULAS 3000

/* Return: the value of @text, where each event counts as much as its name is long. */
static double value_of(const char *text)
{
	struct formula formula = formula_compile(text, &test_vocabulary);
	double value = formula.error ? -INFINITY : evaluate_by_length(&formula);

	formula_free(&formula);
	return value;
}

/* Return: its error, or else its events with a space after each. */
static const char *describe(const char *text)
{
	struct formula formula = formula_compile(text, &test_vocabulary);
	static char result[256];

	snprintf(result, sizeof(result), "%s", formula.error ?: "");
	for (size_t i = 0; !formula.error && i < formula.nr_events; i++)
		snprintf(result + strlen(result),
			 sizeof(result) - strlen(result), "%s ",
			 formula.events[i]);
	formula_free(&formula);
	return result;
}

TEST(values)
{
	static const struct {
		const char *text;
		double value;
	} cases[] = {
		{ "1 + 2 * 3", 7 },
		{ "(1+2)*3", 9 },
		{ "8 - 4 - 2", 2 },
		{ "8 / 4 / 2", 1 },
		{ "7.9 % 4", 3 },
		{ "-2 * - -3", -6 },
		{ "1e3 + .5 + 25e-2", 1000.75 },
		{ "1 + 1 > 1", 1 },
		{ "2 < 1 | 3 > 2 & 0", 0 },
		{ "2 & 1", 1 },
		{ "2 ^ 1", 0 },
		{ "1 if 0 else 2 if 0 else 3", 3 },
		{ "1 + 1 if a < bb else 5", 2 },
		{ "min(ccc, bb) + 10 * max(a, 2 if a else 7)", 22 },
		{ "d_ratio(ccc, bb) + d_ratio(a, a - a)", 1.5 },
		{ "a / (a - a) if a > bb else 4", 4 },
		{ "twice + quadruple", 6 },
		{ "#on + #off", 1 },
		{ "has_event(a) + 10 * source_count(ccc)", 31 },
		{ "iffy + elsewhere + minute", 19 },
		{ "\t4K_ALIAS\r\n", 8 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		double value = value_of(cases[i].text);

		EXPECT_TRUE(value == cases[i].value)
		TH_LOG("%s is %g", cases[i].text, value);
	}
}

TEST(a_division_by_zero_has_no_value)
{
	EXPECT_TRUE(isnan(value_of("1 / 0")));
	EXPECT_TRUE(isnan(value_of("a % (a - a)")));
	EXPECT_TRUE(isnan(value_of("max(1, a / (a - a))")));
	EXPECT_TRUE(isnan(value_of("1 if 1 / 0 > 0 else 2")));
}

TEST(events)
{
	EXPECT_STREQ(describe("a / bb + a"), "a bb ");
	EXPECT_STREQ(describe("quadruple + ccc"), "a ccc ");
	EXPECT_STREQ(describe("a if #off else bb if #on else ccc"), "bb ");
	EXPECT_STREQ(describe("a if bb else ccc"), "a bb ccc ");
	EXPECT_STREQ(describe("missing if has_event(missing) else a"), "a ");
	EXPECT_STREQ(describe("cpu@A.B\\,cmask\\=1@k - l1\\-miss:u"),
		     "cpu/A.B,cmask=1/k l1-miss:u ");
}

TEST(errors)
{
	EXPECT_STREQ(describe(""),
		     "it ends where a number or a name should follow");
	EXPECT_STREQ(describe("(a"), "it ends where \")\" should follow");
	EXPECT_STREQ(describe("a bb"), "it has \"bb\" in place of an operator");
	EXPECT_STREQ(describe("a if bb"),
		     "it ends where \"else\" should follow");
	EXPECT_STREQ(describe("min(a; bb)"),
		     "it has \"; bb)\" in place of \",\"");
	EXPECT_STREQ(describe("sqrt(a)"), "the function sqrt() is not known");
	EXPECT_STREQ(describe("#other"), "the constant #other is not known");
	EXPECT_STREQ(describe("1 + circle"), "circle refers to itself");
}

static char *repeated(const char *part, size_t count, const char *end)
{
	char *text = malloc(strlen(part) * count + strlen(end) + 1), *at = text;

	while (count--)
		at = stpcpy(at, part);
	stpcpy(at, end);
	return text;
}

/* If a metric were compiled for each use, the last would take 2^60 steps. */
TEST(size_is_no_danger)
{
	char *deep = repeated("(", 1000000, "");
	char *wide = repeated("a + ", 1000000, "0");
	char *signs = repeated("-", 1000001, "a");

	EXPECT_STREQ(describe(deep), "it is nested more than 200 deep");
	EXPECT_TRUE(value_of(wide) == 1000000);
	EXPECT_TRUE(value_of(signs) == -1);
	EXPECT_TRUE(value_of("power60") == 0x1p60);
	free(deep);
	free(wide);
	free(signs);
}

static double apply(char sign, double a, double b)
{
	switch (sign) {
	case '|':
		return a || b;
	case '&':
		return a && b;
	case '<':
		return a < b;
	case '>':
		return a > b;
	case '+':
		return a + b;
	case '-':
		return a - b;
	default:
		return a * b;
	}
}

/* Print a random formula that binds at least as tightly as @level. Return: its value. */
static double invent(FILE *out, int level, int depth)
{
	static const char operators[] = "|&<>+-*";
	static const int levels[] = { 0, 1, 2, 2, 3, 3, 4 };
	int choice = random() % ARRAY_SIZE(levels), length = 1 + random() % 3;
	bool has_brackets = levels[choice] < level;
	double a, b;

	if (!depth || random() % 5 == 0) {
		if (random() % 2)
			fprintf(out, "%.*s", length, "ccc");
		else
			fprintf(out, "%d", length);
		return length;
	}
	fputs(has_brackets ? "(" : "", out);
	a = invent(out, levels[choice], depth - 1);
	fprintf(out, random() % 2 ? " %c " : "%c", operators[choice]);
	b = invent(out, levels[choice] + 1, depth - 1);
	fputs(has_brackets ? ")" : "", out);
	return apply(operators[choice], a, b);
}

TEST(random_formulas_have_the_value_of_their_trees)
{
	srandom(1);
	for (int i = 0; i < RANDOM_FORMULAS; i++) {
		size_t size;
		char *text;
		FILE *out = open_memstream(&text, &size);
		double expected = invent(out, 0, 5);

		fclose(out);
		ASSERT_TRUE(value_of(text) == expected)
		TH_LOG("%s is %g, not %g", text, value_of(text), expected);
		free(text);
	}
}

TEST_HARNESS_MAIN
