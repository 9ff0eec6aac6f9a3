// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "machine/branch_stack.h"
#include "machine/registers.h"
#include "util/base.h"

/* In a source address, this flag replaces the top bit, a copy of the one below. */
#define MISPREDICTED BIT(63)

/**
 * struct layout - where the stack's registers are among the PMDs of a sample
 * @pmds: the registers
 * @nr_pmds: how many there are
 * @depth: the number of branches in the stack
 * @top: the position of the register with the index of the newest branch
 * @from: the position of each branch's source
 * @to: the position of each branch's destination
 */
struct layout {
	struct register_set pmds;
	unsigned int nr_pmds;
	unsigned int depth;
	uint16_t top;
	uint16_t from[MAX_BRANCHES];
	uint16_t to[MAX_BRANCHES];
};

/* A sample lists its PMDs in ascending order, without gaps. */
static void find_layout(struct layout *layout)
{
	struct register_set top = { 0 }, from = { 0 }, to = { 0 };
	unsigned int nr_from = 0, nr_to = 0;

	registers_add_role(&top, PFM_ROLE_LBR_TOP);
	registers_add_role(&from, PFM_ROLE_LBR_FROM);
	registers_add_role(&to, PFM_ROLE_LBR_TO);
	for (size_t i = 0; i < ARRAY_SIZE(layout->pmds.bits); i++)
		layout->pmds.bits[i] = top.bits[i] | from.bits[i] | to.bits[i];

	for (unsigned int pmd = 0; pmd < PFM_MAX_PMDS; pmd++) {
		if (register_bit(top.bits, pmd))
			layout->top = layout->nr_pmds++;
		else if (register_bit(from.bits, pmd))
			layout->from[nr_from++] = layout->nr_pmds++;
		else if (register_bit(to.bits, pmd))
			layout->to[nr_to++] = layout->nr_pmds++;
	}
	layout->depth = MIN(nr_from, nr_to);
}

static const struct layout *get_layout(void)
{
	static struct layout layout;

	if (!layout.nr_pmds)
		find_layout(&layout);
	return &layout;
}

const struct register_set *branch_stack_pmds(void)
{
	return &get_layout()->pmds;
}

unsigned int branch_stack_read(const struct pfm_ring_sample *sample,
			       struct branch branches[MAX_BRANCHES])
{
	const uint64_t *values = (const uint64_t *)(sample + 1);
	const struct layout *layout = get_layout();
	unsigned int index;

	if (!layout->depth || sample->nr_pmds < layout->nr_pmds)
		return 0;
	values += sample->nr_pmds - layout->nr_pmds;
	index = values[layout->top] % layout->depth;
	for (unsigned int age = 0; age < layout->depth; age++) {
		uint64_t from = values[layout->from[index]];

		branches[age] = (struct branch){
			.from = (from & ~MISPREDICTED) |
				(from << 1 & MISPREDICTED),
			.to = values[layout->to[index]],
			.mispredicted = from & MISPREDICTED,
		};
		index = (index ?: layout->depth) - 1;
	}
	return layout->depth;
}
