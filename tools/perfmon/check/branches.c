// SPDX-License-Identifier: MIT
/* Tests of the branch stack. */
#include "check/probe.h"
#include "check/units.h"
#include "machine/branch_stack.h"
#include "util/base.h"

#define PERIOD	   10007
#define NR_SAMPLES (LOOP_ITERATIONS * LOOP_INSNS / PERIOD)

void check_branches(const char *event)
{
	struct probe probe = { .event = event,
			       .period = PERIOD,
			       .sampling = true,
			       .branches = true };
	const struct pfm_ring_sample *sample;
	struct branch_stack stack;
	int count = 0, right = 0;

	probe_open(&probe);
	probe_run(&probe, probe_loop, LOOP_ITERATIONS);
	while ((sample = probe_sample(&probe))) {
		branch_stack_read(sample, &stack);
		for (unsigned int i = 0; i < stack.count; i++, count++)
			right += stack.branches[i].from ==
					 (uintptr_t)probe_loop_branch &&
				 stack.branches[i].to ==
					 (uintptr_t)probe_loop_start;
	}
	if (count < NR_SAMPLES)
		die("only %d branches were recorded", count);
	/* Some of the recorded branches may come before the loop. */
	if (right < count / 2)
		die("only %d of %d recorded branches are the loop's", right,
		    count);
	printf("%d of %d recorded branches are the loop's", right, count);
}

/* The first call that probe_outer() makes has returned, and so must not be in the stack. */
static bool has_callers(const struct branch_stack *stack)
{
	return stack->count >= 3 &&
	       stack->branches[0].to == (uintptr_t)probe_loop &&
	       stack->branches[1].to == (uintptr_t)probe_inner &&
	       stack->branches[2].to == (uintptr_t)probe_outer;
}

void check_call_stack(const char *event)
{
	struct probe probe = { .event = event,
			       .period = PERIOD,
			       .sampling = true,
			       .branches = true,
			       .branch_filter = PFM_LBR_CALL_STACK |
						PFM_LBR_CALLS_AND_RETURNS };
	const struct pfm_ring_sample *sample;
	struct branch_stack stack;
	int count = 0, right = 0;

	probe_open(&probe);
	probe_run(&probe, probe_outer, LOOP_ITERATIONS);
	while ((sample = probe_sample(&probe))) {
		branch_stack_read(sample, &stack);
		count += probe_in_loop(sample->ip);
		right += probe_in_loop(sample->ip) && has_callers(&stack);
	}
	if (count < NR_SAMPLES - 1 || right != count)
		die("only %d of %d samples have the loop's callers", right,
		    count);
	printf("%d of %d samples have the loop's callers", right, count);
}
