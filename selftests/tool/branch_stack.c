// SPDX-License-Identifier: MIT
/*
 * The tool reads a branch stack that no supported processor has: it is 32 deep,
 * and ends at the highest PMD. This program stands in for the module's roles.
 */
#include <string.h>

#include <linux/perf_event.h>

#include "machine/branch_stack.h"
#include "record/branches.h"

/* This defines ARRAY_SIZE only if the tool has not, so it must come second. */
#include <kselftest_harness.h>

#define DEPTH	 32
#define NR_PMDS	 (3 * DEPTH + 1)
#define PMD_FROM 100
#define PMD_TO	 200
#define PMD_INFO 250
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
	else if (!strcmp(role, PFM_ROLE_LBR_INFO))
		add_range(set, PMD_INFO, DEPTH);
	else if (!strcmp(role, PFM_ROLE_LBR_TOP))
		add_range(set, PMD_TOP, 1);
}

TEST(samples_ask_for_every_register)
{
	struct register_set all = { 0 };

	add_range(&all, PMD_FROM, DEPTH);
	add_range(&all, PMD_TO, DEPTH);
	add_range(&all, PMD_INFO, DEPTH);
	add_range(&all, PMD_TOP, 1);
	EXPECT_EQ(memcmp(branch_stack_pmds(), &all, sizeof(all)), 0);
}

/* The branches go from the kernel to user mode. The odd ones are mispredicted. */
TEST(newest_branch_comes_first)
{
	struct {
		struct pfm_ring_sample header;
		uint64_t from[DEPTH], to[DEPTH], info[DEPTH], top;
	} sample = { .header.nr_pmds = NR_PMDS, .top = NEWEST };
	struct branch_stack stack;

	for (unsigned int i = 0; i < DEPTH; i++) {
		sample.from[i] = (KERNEL_TEXT + i) &
				 ~(i % 2 ? 0 : MISPREDICTED);
		sample.to[i] = USER_TEXT + i;
		sample.info[i] = i;
	}
	branch_stack_read(&sample.header, &stack);
	ASSERT_EQ(stack.count, DEPTH);
	EXPECT_EQ(stack.top, NEWEST);
	for (unsigned int age = 0; age < DEPTH; age++) {
		unsigned int i = (NEWEST + DEPTH - age) % DEPTH;

		EXPECT_EQ(stack.branches[age].from, KERNEL_TEXT + i);
		EXPECT_EQ(stack.branches[age].info, i);
		EXPECT_EQ(stack.branches[age].to, USER_TEXT + i);
		EXPECT_EQ(stack.branches[age].mispredicted, i % 2 == 1);
	}
}

TEST(sample_without_the_stack_has_no_branches)
{
	struct pfm_ring_sample sample = { 0 };
	struct branch_stack stack = { .count = 1 };

	branch_stack_read(&sample, &stack);
	EXPECT_EQ(stack.count, 0);
}

/* Return: the sources of those of three branches that pass @filter, as digits. */
static uint64_t passing(uint64_t filter)
{
	struct branch_stack stack = {
		.count = 3,
		.branches = { { .from = 1 },
			      { .from = 2, .info = PFM_LBR_INFO_ABORT },
			      { .from = 3,
				.info = PFM_LBR_INFO_IN_TRANSACTION } },
	};
	uint64_t digits = 0;

	branches_select(&stack, &(struct branch_plan){ .wanted = filter });
	for (unsigned int i = 0; i < stack.count; i++)
		digits = 10 * digits + stack.branches[i].from;
	return digits;
}

/* No emulated processor has transactions. */
TEST(transactions_are_filtered)
{
	const uint64_t any = PERF_SAMPLE_BRANCH_ANY;

	EXPECT_EQ(passing(any), 123);
	EXPECT_EQ(passing(any | PERF_SAMPLE_BRANCH_IN_TX), 3);
	EXPECT_EQ(passing(any | PERF_SAMPLE_BRANCH_NO_TX), 12);
	EXPECT_EQ(passing(PERF_SAMPLE_BRANCH_ABORT_TX), 2);
	EXPECT_EQ(passing(PERF_SAMPLE_BRANCH_COND), 13);
}

TEST_HARNESS_MAIN
