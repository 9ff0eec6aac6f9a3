// SPDX-License-Identifier: MIT
/*
 * The tool reads a branch stack that no supported processor has: it is 32 deep,
 * and ends at the highest PMD. This program stands in for the module's roles.
 */
#include <string.h>

#include "machine/branch_stack.h"

/* This defines ARRAY_SIZE only if the tool has not, so it must come second. */
#include <kselftest_harness.h>

#define DEPTH	 32
#define NR_PMDS	 (2 * DEPTH + 1)
#define PMD_FROM 100
#define PMD_TO	 200
#define PMD_TOP	 (PFM_MAX_PMDS - 1)

#define NEWEST	     5
#define KERNEL_TEXT  0xffffffff81000000
#define USER_TEXT    0x400000
#define MISPREDICTED BIT(63)

static void add_range(struct register_set *set, unsigned int first,
		      unsigned int count)
{
	for (unsigned int pmd = first; pmd < first + count; pmd++)
		set->bits[pmd / BITS_PER_WORD] |= BIT(pmd % BITS_PER_WORD);
}

void registers_add_role(struct register_set *set, const char *role)
{
	if (!strcmp(role, PFM_ROLE_LBR_FROM))
		add_range(set, PMD_FROM, DEPTH);
	else if (!strcmp(role, PFM_ROLE_LBR_TO))
		add_range(set, PMD_TO, DEPTH);
	else if (!strcmp(role, PFM_ROLE_LBR_TOP))
		add_range(set, PMD_TOP, 1);
}

TEST(samples_ask_for_every_register)
{
	struct register_set all = { 0 };

	add_range(&all, PMD_FROM, DEPTH);
	add_range(&all, PMD_TO, DEPTH);
	add_range(&all, PMD_TOP, 1);
	EXPECT_EQ(memcmp(branch_stack_pmds(), &all, sizeof(all)), 0);
}

/* The branches go from the kernel to user mode. The odd ones are mispredicted. */
TEST(newest_branch_comes_first)
{
	struct {
		struct pfm_ring_sample header;
		uint64_t from[DEPTH], to[DEPTH], top;
	} sample = { .header.nr_pmds = NR_PMDS, .top = NEWEST };
	struct branch branches[MAX_BRANCHES];

	for (unsigned int i = 0; i < DEPTH; i++) {
		sample.from[i] = (KERNEL_TEXT + i) &
				 ~(i % 2 ? 0 : MISPREDICTED);
		sample.to[i] = USER_TEXT + i;
	}
	ASSERT_EQ(branch_stack_read(&sample.header, branches), DEPTH);
	for (unsigned int age = 0; age < DEPTH; age++) {
		unsigned int i = (NEWEST + DEPTH - age) % DEPTH;

		EXPECT_EQ(branches[age].from, KERNEL_TEXT + i);
		EXPECT_EQ(branches[age].to, USER_TEXT + i);
		EXPECT_EQ(branches[age].mispredicted, i % 2 == 1);
	}
}

TEST(sample_without_the_stack_has_no_branches)
{
	struct pfm_ring_sample sample = { 0 };
	struct branch branches[MAX_BRANCHES];

	EXPECT_EQ(branch_stack_read(&sample, branches), 0);
}

TEST_HARNESS_MAIN
