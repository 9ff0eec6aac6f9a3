/* SPDX-License-Identifier: MIT */
/* Converting the branch stack of a sample to perf's format. */
#ifndef RECORD_BRANCHES_H
#define RECORD_BRANCHES_H

#include "machine/branch_stack.h"
#include "record/bytes.h"

/**
 * struct branch_plan - what is recorded of branches
 * @wanted: perf's PERF_SAMPLE_BRANCH_* bits, or 0 if nothing is
 * @for_callers: it is for --call-graph lbr, and not for -b or -j
 * @type: the PERF_BR_* type that every branch has, as far as the filter tells
 * @architectural: the stack is Intel's architectural one, which has types, and no
 *	index for its newest entry
 * @has_predictions: the processor tells which branches it has mispredicted
 */
struct branch_plan {
	uint64_t wanted;
	bool for_callers;
	unsigned int type;
	bool architectural;
	bool has_predictions;
};

/**
 * branches_select() - drop the branches that the processor could not leave out
 * @stack: a sample's branches
 * @plan: what is wanted
 */
void branches_select(struct branch_stack *stack,
		     const struct branch_plan *plan);

/**
 * branches_put() - append the value of PERF_SAMPLE_BRANCH_STACK
 * @out: where to
 * @stack: the branches, after branches_select()
 * @plan: what is wanted
 */
void branches_put(struct bytes *out, const struct branch_stack *stack,
		  const struct branch_plan *plan);

#endif /* RECORD_BRANCHES_H */
