// SPDX-License-Identifier: MIT
#include <linux/perf_event.h>

#include "record/branches.h"
#include "util/base.h"

#define NO_HW_INDEX UINT64_MAX

static bool is_in_kernel(uint64_t address)
{
	return address & BIT(63);
}

/*
 * The processor has one switch for all far branches. It is on for any_call, which
 * wants the entries to the kernel, and for any_ret, which wants the exits.
 */
static bool is_of_wanted_type(const struct branch *branch, uint64_t wanted)
{
	if (wanted & PERF_SAMPLE_BRANCH_ANY)
		return true;
	if (branch->info & PFM_LBR_INFO_ABORT ||
	    wanted & PERF_SAMPLE_BRANCH_ABORT_TX)
		return branch->info & PFM_LBR_INFO_ABORT &&
		       wanted & PERF_SAMPLE_BRANCH_ABORT_TX;
	if (is_in_kernel(branch->from) == is_in_kernel(branch->to))
		return true;
	return wanted &
	       (is_in_kernel(branch->to) ? PERF_SAMPLE_BRANCH_ANY_CALL :
					   PERF_SAMPLE_BRANCH_ANY_RETURN);
}

static bool is_wanted(const struct branch *branch, uint64_t wanted)
{
	uint64_t where = branch->info & PFM_LBR_INFO_IN_TRANSACTION ?
				 PERF_SAMPLE_BRANCH_IN_TX :
				 PERF_SAMPLE_BRANCH_NO_TX;

	if (wanted & (PERF_SAMPLE_BRANCH_IN_TX | PERF_SAMPLE_BRANCH_NO_TX) &&
	    !(wanted & where))
		return false;
	return is_of_wanted_type(branch, wanted);
}

void branches_select(struct branch_stack *stack, const struct branch_plan *plan)
{
	unsigned int kept = 0;

	for (unsigned int i = 0; i < stack->count; i++)
		if (is_wanted(&stack->branches[i], plan->wanted))
			stack->branches[kept++] = stack->branches[i];
	stack->count = kept;
}

/* Only its instruction would tell which of perf's types a far branch has. */
static unsigned int type_of(const struct branch *branch,
			    const struct branch_plan *plan)
{
	static const uint8_t types[] = {
		[PFM_LBR_TYPE_CONDITIONAL] = PERF_BR_COND,
		[PFM_LBR_TYPE_INDIRECT_JUMP] = PERF_BR_IND,
		[PFM_LBR_TYPE_DIRECT_JUMP] = PERF_BR_UNCOND,
		[PFM_LBR_TYPE_INDIRECT_CALL] = PERF_BR_IND_CALL,
		[PFM_LBR_TYPE_DIRECT_CALL] = PERF_BR_CALL,
		[PFM_LBR_TYPE_RETURN] = PERF_BR_RET,
	};
	unsigned int type = PFM_LBR_INFO_TYPE(branch->info);

	if (!(branch->info & PFM_LBR_INFO_HAS_TYPE))
		return plan->type;
	return type < ARRAY_SIZE(types) ? types[type] : PERF_BR_UNKNOWN;
}

static struct perf_branch_entry convert(const struct branch *branch,
					const struct branch_plan *plan)
{
	struct perf_branch_entry entry = { .from = branch->from,
					   .to = branch->to,
					   .type = type_of(branch, plan) };

	if (!(plan->wanted & PERF_SAMPLE_BRANCH_NO_CYCLES))
		entry.cycles = PFM_LBR_INFO_CYCLES(branch->info);
	if (plan->wanted & PERF_SAMPLE_BRANCH_NO_FLAGS)
		return entry;
	entry.mispred = branch->mispredicted;
	entry.predicted = plan->has_predictions && !branch->mispredicted;
	entry.in_tx = !!(branch->info & PFM_LBR_INFO_IN_TRANSACTION);
	entry.abort = !!(branch->info & PFM_LBR_INFO_ABORT);
	return entry;
}

void branches_put(struct bytes *out, const struct branch_stack *stack,
		  const struct branch_plan *plan)
{
	put64(out, stack->count);
	if (plan->wanted & PERF_SAMPLE_BRANCH_HW_INDEX)
		put64(out, plan->architectural ? NO_HW_INDEX : stack->top);
	for (unsigned int i = 0; i < stack->count; i++) {
		struct perf_branch_entry entry =
			convert(&stack->branches[i], plan);

		put(out, &entry, sizeof(entry));
	}
}
