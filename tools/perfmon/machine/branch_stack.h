/* SPDX-License-Identifier: MIT */
/*
 * The branch stack, which Intel calls the last branch record (LBR).
 *
 * It is a ring of entries, each with the source and the destination of one taken
 * branch, and on later processors a third register with more about it. A further
 * register holds the index of the newest entry. The module's roles tell which PMDs
 * these are, and so how deep the stack is.
 */
#ifndef MACHINE_BRANCH_STACK_H
#define MACHINE_BRANCH_STACK_H

#include <stdbool.h>

#include <perfmon/perfmon.h>

#include "machine/registers.h"

#define MAX_BRANCHES (PFM_MAX_PMDS / 2)

/**
 * struct branch - one taken branch
 * @from: the address of the branch instruction
 * @to: the address that it jumped to
 * @info: PFM_LBR_INFO_*, or 0 if the processor records none of that
 * @mispredicted: the processor had predicted it wrongly
 */
struct branch {
	uint64_t from;
	uint64_t to;
	uint64_t info;
	bool mispredicted;
};

/**
 * struct branch_stack - the branches in one sample
 * @top: the processor's index for the newest entry
 * @count: the length of @branches
 * @branches: the entries, the newest first. Those that are unused, or that the
 *	module has hidden from us, are left out
 */
struct branch_stack {
	unsigned int top;
	unsigned int count;
	struct branch branches[MAX_BRANCHES];
};

/**
 * branch_stack_pmds() - get the PMDs that a sample needs to include the stack
 *
 * Return: the PMDs, in static storage.
 */
const struct register_set *branch_stack_pmds(void);

/**
 * branch_stack_depth() - get the number of entries that the processor has
 */
unsigned int branch_stack_depth(void);

/**
 * branch_stack_read() - extract the branches from a sample
 * @sample: a sample, whose last PMDs are those of branch_stack_pmds()
 * @stack: receives them. It is empty if @sample does not include the stack
 */
void branch_stack_read(const struct pfm_ring_sample *sample,
		       struct branch_stack *stack);

#endif /* MACHINE_BRANCH_STACK_H */
