// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "machine/branch_stack.h"
#include "machine/registers.h"
#include "util/base.h"

enum part {
	TOP,
	FROM,
	TO,
	INFO,
	NR_PARTS
};

static const char *const roles[NR_PARTS] = {
	[TOP] = PFM_ROLE_LBR_TOP,
	[FROM] = PFM_ROLE_LBR_FROM,
	[TO] = PFM_ROLE_LBR_TO,
	[INFO] = PFM_ROLE_LBR_INFO,
};

/**
 * struct layout - where the stack's registers are among the PMDs of a sample
 * @pmds: the registers
 * @nr_pmds: how many there are
 * @counts: how many there are of each part
 * @positions: the position of each of those
 */
struct layout {
	struct register_set pmds;
	unsigned int nr_pmds;
	unsigned int counts[NR_PARTS];
	uint16_t positions[NR_PARTS][PFM_MAX_PMDS];
};

/* A sample lists its PMDs in ascending order, without gaps. */
static void find_layout(struct layout *layout)
{
	struct register_set parts[NR_PARTS] = { 0 };

	for (enum part part = 0; part < NR_PARTS; part++) {
		registers_add_role(&parts[part], roles[part]);
		for (size_t i = 0; i < ARRAY_SIZE(layout->pmds.bits); i++)
			layout->pmds.bits[i] |= parts[part].bits[i];
	}
	for (unsigned int pmd = 0; pmd < PFM_MAX_PMDS; pmd++)
		for (enum part part = 0; part < NR_PARTS; part++)
			if (register_bit(parts[part].bits, pmd))
				layout->positions[part][layout->counts[part]++] =
					layout->nr_pmds++;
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

unsigned int branch_stack_depth(void)
{
	return MIN(get_layout()->counts[FROM], get_layout()->counts[TO]);
}

static uint64_t value_of(const uint64_t *values, enum part part,
			 unsigned int index)
{
	const struct layout *layout = get_layout();

	return index < layout->counts[part] ?
		       values[layout->positions[part][index]] :
		       0;
}

/* In a source, the flag replaces the top bit, which is a copy of the one below. */
static struct branch read_entry(const uint64_t *values, unsigned int index)
{
	uint64_t from = value_of(values, FROM, index);

	return (struct branch){
		.from = (from & ~PFM_LBR_FROM_MISPREDICTED) |
			(from << 1 & PFM_LBR_FROM_MISPREDICTED),
		.to = value_of(values, TO, index),
		.info = value_of(values, INFO, index),
		.mispredicted = from & PFM_LBR_FROM_MISPREDICTED,
	};
}

void branch_stack_read(const struct pfm_ring_sample *sample,
		       struct branch_stack *stack)
{
	const uint64_t *values = (const uint64_t *)(sample + 1);
	unsigned int depth = branch_stack_depth();

	stack->top = 0;
	stack->count = 0;
	if (!depth || sample->nr_pmds < get_layout()->nr_pmds)
		return;
	values += sample->nr_pmds - get_layout()->nr_pmds;
	stack->top = value_of(values, TOP, 0) % depth;
	for (unsigned int age = 0; age < depth; age++) {
		struct branch branch =
			read_entry(values, (stack->top + depth - age) % depth);

		if (branch.from && branch.to)
			stack->branches[stack->count++] = branch;
	}
}
