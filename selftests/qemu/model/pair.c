// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Zen's merged counter pairs, which AMD describes under "Large Increment per
 * Cycle Events". One counter can add only 15 in a cycle. The merge event lends
 * an odd counter to the even one below it, which can then add more, and which
 * keeps bits 63:48 of its count in the low bits of the odd one.
 */
#include "qemu/osdep.h"
#include "pmu.h"

#define HIGH_BITS 16

/*
 * Silicon retires up to 64 floating-point operations in a cycle, so a counter on
 * its own may see only a quarter of them. Here it always does.
 */
#define ALONE_ONE_IN 4

/* Whether general counter @index is either half of a pair. */
static bool is_merged(const struct pmu *pmu, int index)
{
	uint64_t select = pmu->regs.general[index | 1].select;

	return pmu->chip.pairs && select_code(select) == CODE_AMD_MERGE &&
	       select & SELECT_ENABLE;
}

/* What RDMSR and RDPMC return for general counter @index, merged or not. */
uint64_t pair_read(const struct pmu *pmu, int index)
{
	const struct counter *counter = &pmu->regs.general[index];

	if (index % 2 || !is_merged(pmu, index))
		return counter->count;
	return deposit64(counter->count, pmu->chip.width, HIGH_BITS,
			 counter[1].count);
}

void pair_count_written(struct pmu *pmu, int index)
{
	if (index % 2 && is_merged(pmu, index))
		pmu->regs.general[index].count &= MAKE_64BIT_MASK(0, HIGH_BITS);
}

/* @counter has wrapped. Return true if that is no overflow, but only a carry. */
bool pair_absorbs_carry(struct pmu *pmu, const struct counter *counter)
{
	struct counter *odd;
	int index;

	if (!pmu->chip.pairs)
		return false;
	index = counter - pmu->regs.general;
	if (index % 2 || !is_merged(pmu, index))
		return false;
	odd = &pmu->regs.general[index + 1];
	odd->count = extract64(odd->count + 1, 0, HIGH_BITS);
	return odd->count;
}

/*
 * Spoil the count of an event that needs a pair and has none. Like any event,
 * the merge event runs only with its counter's bit in the global control.
 */
void pair_distort(struct pmu *pmu, int index)
{
	struct counter *counter = &pmu->regs.general[index];

	if (fp_needs_pair(&pmu->chip, counter->select) &&
	    !(is_merged(pmu, index) &&
	      pmu->regs.global_control & BIT(index | 1)))
		counter->meter.one_in = ALONE_ONE_IN;
}
