// SPDX-License-Identifier: MIT
/* Counts have 64 bits each, however narrow the counter that they share. */
#include "../module/support/case.h"
#include "support/share.h"

#define TURNS 200000

/* Some processor's writes, or its counters, end at each of these. */
static const unsigned int widths[] = { 31, 32, 39, 40, 47, 48, 63 };

/* Each count passes its own edge at another moment. */
static uint64_t first_value(size_t i)
{
	return (1ull << widths[i]) - (i + 1) * TURNS;
}

static bool all_carry(bool moving)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	int fds[ARRAY_SIZE(widths)];
	bool exact = true;

	if (moving)
		start_on(herder(0), target->tid);
	for (size_t i = 0; i < ARRAY_SIZE(widths); i++) {
		fds[i] = without_branches(counting_context(SHARING));
		write_pmd(fds[i], 0, PMD_INSNS, first_value(i));
		start_on(fds[i], target->tid);
	}
	finish(target, TURNS);
	for (size_t i = 0; i < ARRAY_SIZE(widths); i++)
		exact &= count_is(insns(fds[i]) - first_value(i),
				  WOKEN_INSNS(TURNS)) &&
			 never_waited(fds[i]);
	return exact;
}

CASE(each_carries_at_its_own_width)
{
	EXPECT_TRUE(all_carry(false));
}

CASE(also_while_the_counter_moves)
{
	EXPECT_TRUE(all_carry(true));
}

/* Such a counter does not interrupt, but its companion relies on that. */
CASE(beside_one_without_interrupts)
{
	int quiet = counting_context(SHARING), fd = notifying_context(SHARING);
	pfarg_pmc_t pmc = { .reg_num = PMD_INSNS,
			    .reg_flags = PFM_REGFL_NO_EMUL64,
			    .reg_value = event_select(EVENT_INSNS) };

	must(pfm_write_pmcs(quiet, &pmc, 1));
	write_pmd(quiet, 0, PMD_INSNS, -TURNS);
	load_on(without_branches(quiet), gettid());
	start_on(without_branches(fd), gettid());
	run_counted(quiet, spin, TURNS);
	EXPECT_TRUE(has_message(fd));
	EXPECT_FALSE(has_message(quiet));
	EXPECT_COUNT(insns(quiet) + TURNS, TURNS * SPIN_INSNS + COUNTED_INSNS);
}

/* Where writes have 32 bits, the hardware wraps each 2^31 events. */
CASE(long_run)
{
	const unsigned long turns = (1ull << 32) / SPRINT_INSNS + 1000;
	int outer = start_on(counting_context(SHARING), gettid());
	int inner = counting_context(SHARING);

	load_on(inner, gettid());
	run_counted(inner, sprint, turns);
	must(pfm_stop(outer));
	EXPECT_COUNT(insns(inner),
		     (uint64_t)turns * SPRINT_INSNS + COUNTED_INSNS);
	EXPECT_WITHIN(insns(outer), (uint64_t)turns * SPRINT_INSNS,
		      10 * CALL_MAX);
}

TEST_HARNESS_MAIN
