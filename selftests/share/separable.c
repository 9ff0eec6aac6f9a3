// SPDX-License-Identifier: MIT
/* A separable context counts as many of its events as there is room for. */
#include "../module/support/case.h"
#include "support/share.h"

#define SEPARABLE (SHARING | PFM_FL_SEPARABLE)
#define TURNS	  (LONG_TURNS / 3)

/*
 * A hash of the clock chooses the event that is left out in each of the module's
 * turns. Wherever they begin, 112 of them give each of up to eight events its
 * share within 14%. An estimate needs four times as many, so that the debug
 * kernel's slow ticks fall evenly on them.
 */
#define FAIR_TURNS (16 * LONG_TURNS)

/* It needs all general counters, and PMD_BRANCHES counts branches. */
static int wide_counter(uint32_t flags)
{
	int fd = wide_rival(flags);

	count_event(fd, 0, PMD_BRANCHES, EVENT_BRANCHES);
	return fd;
}

static double share(int fd, uint32_t member, unsigned int reg)
{
	struct pfarg_timed pmd = member_timed(fd, member, 0, reg);

	return pmd.reg_enabled ? (double)pmd.reg_running / pmd.reg_enabled : 0;
}

CASE(its_events_take_turns_on_what_an_old_program_leaves)
{
	unsigned int width = this_pmu()->nr_general;
	struct actor *target = sleeper(ACTOR_THREAD);
	int fd, old;

	drop_privilege();
	old = start_on(rival(0, 1), target->tid);
	fd = start_on(wide_counter(SEPARABLE), target->tid);
	finish(target, FAIR_TURNS);
	for (unsigned int reg = 0; reg < width; reg++)
		EXPECT_TRUE(is_near(share(fd, 0, reg), 1 - 1.0 / width, 15));
	EXPECT_TRUE(is_near(estimate(fd, 0, PMD_BRANCHES),
			    WOKEN_BRANCHES(FAIR_TURNS), 2));
	EXPECT_TRUE(is_marked(fd));
	EXPECT_TRUE(never_waited(old));
}

CASE(an_event_that_always_has_a_counter_is_exact)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	int old = start_on(wide_counter(0), target->tid);
	int fd = start_on(wide_counter(SEPARABLE), target->tid);

	finish(target, TURNS);
	EXPECT_COUNT(read_pmd(fd, 0, PMD_BRANCHES), WOKEN_BRANCHES(TURNS));
	EXPECT_COUNT(read_pmd(old, 0, PMD_BRANCHES), WOKEN_BRANCHES(TURNS));
	EXPECT_TRUE(share(fd, 0, PMD_BRANCHES) == 1);
	EXPECT_TRUE(share(fd, 0, 0) == 0);
	EXPECT_EQ(read_pmd(fd, 0, 0), 0);
}

CASE(a_group_keeps_the_times_of_each_member)
{
	int fd = wide_counter(SEPARABLE | PFM_FL_INHERIT_THREADS |
			      PFM_FL_KEEP_EXITED);
	struct actor *crowded, *alone;
	uint32_t crowded_id, alone_id;

	start_on(fd, gettid());
	crowded = sleeper(ACTOR_THREAD);
	alone = sleeper(ACTOR_THREAD);
	crowded_id = member_id(fd, crowded->tid);
	alone_id = member_id(fd, alone->tid);
	start_on(wide_counter(0), crowded->tid);
	must(pfm_control(fd, 0, PFM_OP_RESET_ALL));
	finish(crowded, TURNS);
	finish(alone, TURNS);
	must(pfm_stop(fd));
	EXPECT_TRUE(share(fd, crowded_id, 0) == 0);
	EXPECT_TRUE(share(fd, crowded_id, PMD_BRANCHES) == 1);
	EXPECT_TRUE(share(fd, alone_id, 0) == 1);
	EXPECT_TRUE(is_near(1 - share(fd, 0, 0),
			    member_timed(fd, crowded_id, 0, 0).reg_enabled /
				    (double)timed(fd, 0, 0).reg_enabled,
			    2));
	EXPECT_TRUE(share(fd, 0, PMD_BRANCHES) == 1);

	must(pfm_control(fd, 0, PFM_OP_RESET_ALL));
	EXPECT_EQ(timed(fd, 0, PMD_BRANCHES).reg_running, 0);
	EXPECT_TRUE(share(fd, crowded_id, PMD_BRANCHES) == 0);
}

CASE(it_leaves_others_their_turns)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	unsigned int width = this_pmu()->nr_general;
	int whole;

	start_on(rival(0, 1), target->tid);
	start_on(wide_rival(SEPARABLE), target->tid);
	whole = start_on(rival(SHARING, width - 1), target->tid);
	finish(target, LONG_TURNS);
	EXPECT_TRUE(is_near(share_of(whole), 0.5, 10));
}

CASE(a_set_that_samples_stays_whole)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	int fd = wide_counter(SEPARABLE);

	write_pmd(fd, 0, 0, -(1ull << 40));
	start_on(fd, target->tid);
	start_on(rival(0, 1), target->tid);
	finish(target, TURNS);
	EXPECT_EQ(read_pmd(fd, 0, PMD_BRANCHES), 0);
	EXPECT_TRUE(has_waited(fd));
}

CASE(it_needs_sharing_without_priority)
{
	EXPECT_REFUSED(pfm_create(PFM_FL_SEPARABLE, NULL), EINVAL, "SHARE");
	EXPECT_REFUSED(pfm_create(SEPARABLE | PFM_FL_PRIORITY, NULL), EINVAL,
		       "PRIORITY");
}

TEST_HARNESS_MAIN
