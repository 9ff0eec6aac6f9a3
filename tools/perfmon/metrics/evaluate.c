// SPDX-License-Identifier: MIT
/* Working out the value of a compiled formula. */
#include <math.h>
#include <stdlib.h>

#include "metrics/formula.h"
#include "metrics/step.h"
#include "util/alloc.h"

static double compute_binary(int operation, double a, double b)
{
	switch (operation) {
	case '|':
		return a || b;
	case '^':
		return !a != !b;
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
	case '*':
		return a * b;
	case '/':
		return b ? a / b : NAN;
	case '%':
		return fmod(trunc(a), trunc(b));
	case OP_MIN:
		return fmin(a, b);
	case OP_MAX:
		return fmax(a, b);
	default:
		return b ? a / b : 0;
	}
}

double step_compute(int operation, const double *operands)
{
	if (isnan(operands[1]))
		return NAN;
	if (operation == OP_CHOOSE)
		return operands[1] ? operands[0] : operands[2];
	if (isnan(operands[0]))
		return NAN;
	return compute_binary(operation, operands[0], operands[1]);
}

double formula_evaluate(const struct formula *formula, const double *counts)
{
	double *values = xcalloc(formula->nr_steps, sizeof(*values)), result;

	for (size_t i = 0; i < formula->nr_steps; i++) {
		const struct step *step = &formula->steps[i];
		double operands[MAX_OPERANDS] = { 0 };

		for (unsigned int n = 0; n < step->nr_operands; n++)
			operands[n] = values[step->operands[n]];
		if (step->operation == OP_CONSTANT)
			values[i] = step->constant;
		else if (step->operation == OP_EVENT)
			values[i] = counts[step->event];
		else
			values[i] = step_compute(step->operation, operands);
	}
	result = values[formula->result];
	free(values);
	return result;
}

double formula_divisor(const struct formula *formula, const double *counts)
{
	struct formula divisor = *formula;

	divisor.result = formula->steps[formula->result].operands[1];
	return formula_evaluate(&divisor, counts);
}
