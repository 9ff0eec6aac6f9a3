/* SPDX-License-Identifier: MIT */
/*
 * The branch stack, which Intel calls the last branch record (LBR).
 *
 * It is a ring of register pairs, each with the source and the destination of one
 * taken branch. A further register holds the index of the newest pair. The
 * module's roles tell which PMDs these are, and so how deep the stack is.
 */
#ifndef MACHINE_BRANCH_STACK_H
#define MACHINE_BRANCH_STACK_H

#include <stdbool.h>

#include <perfmon/perfmon.h>

#include "machine/registers.h"

#define MAX_BRANCHES (PFM_MAX_PMDS / 2)

/**
 * struct branch - one entry of the branch stack
 * @from: the address of the branch instruction
 * @to: the address that it jumped to
 * @mispredicted: the processor had predicted it wrongly
 *
 * An address is 0 if the entry is unused, or if we may not see that address.
 */
struct branch {
	uint64_t from;
	uint64_t to;
	bool mispredicted;
};

/**
 * branch_stack_pmds() - get the PMDs that a sample needs to include the stack
 *
 * Return: the PMDs, in static storage.
 */
const struct register_set *branch_stack_pmds(void);

/**
 * branch_stack_read() - extract the branches from a sample
 * @sample: a sample, whose last PMDs are those of branch_stack_pmds()
 * @branches: receives the entries, the newest first
 *
 * Return: the depth of the stack, or 0 if @sample does not include it.
 */
unsigned int branch_stack_read(const struct pfm_ring_sample *sample,
			       struct branch branches[MAX_BRANCHES]);

#endif /* MACHINE_BRANCH_STACK_H */
