/* SPDX-License-Identifier: MIT */
/* The mean and the spread of repeated runs. */
#ifndef REPEAT_H
#define REPEAT_H

#include "report.h"

/* Welford's running sums. A long double holds a 64-bit count exactly. */
struct series {
	long double mean;
	long double squares;
	unsigned int count;
};

/* It starts zeroed. Every run has the same rows. */
struct repeat {
	struct series elapsed, user, system;
	struct series *cpu_times;
	struct figure_series *figures;
};

/* Take in one run's @report, and change it into the report of all so far. */
void repeat_add(struct repeat *repeat, struct report *report);

#endif /* REPEAT_H */
