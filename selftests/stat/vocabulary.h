/* SPDX-License-Identifier: MIT */
/* The words that the tests of formulas use. */
#ifndef VOCABULARY_H
#define VOCABULARY_H

#include "metrics/formula.h"

/*
 * The constants are #on and #off. The metrics are twice and quadruple, which are multiples
 * of the event a; circle; powerN, which is 2^N times a; and given. The event missing is
 * missing, and any other has as many sources as its name has letters.
 */
extern const struct vocabulary test_vocabulary;

/* This is the formula of the metric given. */
extern const char *given_formula;

/* Return the value of @formula, if each event counts as much as its name is long. */
double evaluate_by_length(const struct formula *formula);

#endif /* VOCABULARY_H */
