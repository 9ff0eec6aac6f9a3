/* SPDX-License-Identifier: MIT */
/* The steps that a formula is compiled into, and what each of them computes. */
#ifndef METRICS_STEP_H
#define METRICS_STEP_H

#include <stddef.h>

#define MAX_OPERANDS 3

/* The others are the binary operators, each as its own character. */
enum operation {
	OP_CONSTANT,
	OP_EVENT,
	OP_CHOOSE, /* the operands are A, CONDITION and B */
	OP_MIN,
	OP_MAX,
	OP_RATIO,
};

/**
 * struct step - one operation of a formula
 * @operation: an enum operation, or an operator's character
 * @operands: the earlier steps whose values it takes
 * @nr_operands: how many those are
 * @constant: for OP_CONSTANT, its value
 * @event: for OP_EVENT, an index into the formula's events
 */
struct step {
	int operation;
	size_t operands[MAX_OPERANDS];
	unsigned int nr_operands;
	double constant;
	size_t event;
};

/**
 * step_compute() - apply an operation that has operands
 * @operation: the operation
 * @operands: their values
 *
 * Return: the result. It is NAN if that depends on an operand that is NAN.
 */
double step_compute(int operation, const double *operands);

#endif /* METRICS_STEP_H */
