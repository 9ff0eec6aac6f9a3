/* SPDX-License-Identifier: MIT */
/*
 * Loops whose top-down slots follow from the model's rule.
 */
#ifndef MODEL_TURNS_H
#define MODEL_TURNS_H

#include "workload.h"

/* Each of these has 10 steps in a turn, of which the last is a branch. */
workload registers, loads, branches;

/* What a turn has. The steps include the repeats; the last four are branches. */
struct turn {
	workload *work; /* NULL ends the list */
	int steps, repeats, loads, conditional, direct, indirect, far;
};
extern const struct turn known_turns[];

/* In the order of the bytes of the metrics register */
enum fate {
	RETIRING,
	BAD_SPECULATION,
	FRONT_END_BOUND,
	BACK_END_BOUND,
	HEAVY_OPERATIONS,
	MISPREDICTIONS,
	FETCH_LATENCY,
	MEMORY_BOUND,
	NR_FATES
};

/* Fill @slots for @n turns, and return the total. */
int64_t slots_by_rule(int64_t slots[NR_FATES], const struct turn *turn,
		      int width, int64_t n);

#endif
