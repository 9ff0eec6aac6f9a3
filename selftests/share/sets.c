// SPDX-License-Identifier: MIT
/* A sharing context's sets each get all their counters, or none. */
#include "../module/support/case.h"
#include "support/share.h"

#define NR_SETS 3

/* Each set counts instructions on PMD 0. */
static int with_sets(uint64_t timeout)
{
	int fd = new_context(SHARING);

	for (unsigned int set = 0; set < NR_SETS; set++) {
		create_set(fd, set, PFM_SETFL_TIME_SWITCH, timeout);
		count_event(fd, set, 0, EVENT_INSNS);
	}
	return fd;
}

static uint64_t sum_of_sets(int fd)
{
	uint64_t sum = 0;

	for (unsigned int set = 0; set < NR_SETS; set++)
		sum += read_pmd(fd, set, 0);
	return sum;
}

CASE(sets_that_fit_miss_nothing)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	int fds[] = { with_sets(PFM_MIN_TIMEOUT), with_sets(MS) };

	start_on(herder(0), target->tid);
	start_on(fds[0], target->tid);
	start_on(fds[1], target->tid);
	finish(target, LONG_TURNS);
	for (int i = 0; i < 2; i++) {
		EXPECT_COUNT(sum_of_sets(fds[i]), WOKEN_INSNS(LONG_TURNS));
		EXPECT_GT(set_info(fds[i], NR_SETS - 1).set_runs, 2);
		EXPECT_FALSE(is_marked(fds[i]));
	}
}

CASE(a_set_that_never_fits_lets_the_others_run)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	int fd = with_sets(MS);

	for (unsigned int reg = 0; reg < this_pmu()->nr_general; reg++)
		count_own_event(fd, 1, reg);
	start_on(rival(0, 1), target->tid);
	start_on(fd, target->tid);
	finish(target, 2 * LONG_TURNS);

	EXPECT_TRUE(is_marked(fd));
	EXPECT_EQ(timed(fd, 1, 0).reg_running, 0);
	for (unsigned int reg = 0; reg < this_pmu()->nr_general; reg++)
		EXPECT_EQ(read_pmd(fd, 1, reg), 0);
	EXPECT_TRUE(is_near(share_of(fd), 1.0 / NR_SETS, 25));
	for (unsigned int set = 0; set < NR_SETS; set += 2)
		EXPECT_TRUE(is_near(estimate(fd, set, 0),
				    WOKEN_INSNS(2 * LONG_TURNS), 5));
}

/*
 * A context that needs every general counter, and has time-outs too. Their
 * interrupts take time from the workload. If only one context's turns had them,
 * its estimates would be low by that much, which is 3% on the debug kernel.
 */
static int rival_with_sets(uint64_t timeout)
{
	int fd = new_context(SHARING);

	for (unsigned int set = 0; set < NR_SETS; set++) {
		create_set(fd, set, PFM_SETFL_TIME_SWITCH, timeout);
		for (unsigned int reg = 0; reg < this_pmu()->nr_general; reg++)
			count_own_event(fd, set, reg);
	}
	return fd;
}

/* The sets' time-outs must not fall into step with the turns, and starve one. */
CASE(sets_and_turns_together)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	int fd = with_sets(MS);

	for (unsigned int set = 0; set < NR_SETS; set++)
		count_event(fd, set, 1, EVENT_BRANCHES);
	start_on(fd, target->tid);
	start_on(rival_with_sets(MS), target->tid);
	start_on(rival_with_sets(MS), target->tid);
	finish(target, 12 * LONG_TURNS);
	for (unsigned int set = 0; set < NR_SETS; set++) {
		struct pfarg_timed pmd = timed(fd, set, 0);

		EXPECT_TRUE(is_near(pmd.reg_running,
				    pmd.reg_enabled / 3.0 / NR_SETS, 25));
		EXPECT_TRUE(is_near(estimate(fd, set, 0),
				    WOKEN_INSNS(12 * LONG_TURNS), 5));
	}
}

CASE(an_overflow_switches_sets_on_any_counter)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	int fd = new_context(SHARING);

	for (unsigned int set = 0; set < 2; set++)
		overflow_to_next_set(fd, set, 1, 0);
	start_on(herder(0), target->tid);
	start_on(fd, target->tid);
	finish(target, TURNS_FOR(40));
	/* The load enters set 0, and each overflow the next one. */
	EXPECT_EQ(set_info(fd, 0).set_runs + set_info(fd, 1).set_runs, 1 + 40);
}

TEST_HARNESS_MAIN
