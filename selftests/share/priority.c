// SPDX-License-Identifier: MIT
/* A context with priority takes no turns, and yields only as the manual says. */
#include "../module/support/case.h"
#include "support/share.h"

#define TURNS (LONG_TURNS / 3)

CASE(it_is_exact_while_others_take_turns)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	unsigned int width = this_pmu()->nr_general - 1;
	int takers[3], fd;

	drop_privilege();
	for (int i = 0; i < 3; i++)
		takers[i] = start_on(rival(SHARING, width), target->tid);
	fd = new_context(SHARING_FIRST);
	count_event(fd, 0, 0, EVENT_BRANCHES);
	start_on(fd, target->tid);
	finish(target, LONG_TURNS);
	EXPECT_COUNT(read_pmd(fd, 0, 0), WOKEN_BRANCHES(LONG_TURNS));
	EXPECT_TRUE(never_waited(fd));
	for (int i = 0; i < 3; i++) {
		EXPECT_TRUE(has_waited(takers[i]));
		EXPECT_GT(share_of(takers[i]), 0);
	}
}

CASE(the_older_one_wins_whichever_starts_first)
{
	int older = wide_rival(SHARING_FIRST),
	    newer = wide_rival(SHARING_FIRST);
	struct actor *target = sleeper(ACTOR_THREAD);

	load_on(older, target->tid);
	start_on(newer, target->tid);
	must(pfm_start(older, NULL));
	finish(target, TURNS);
	EXPECT_TRUE(never_waited(older));
	EXPECT_TRUE(has_waited(newer));
	EXPECT_EQ(read_pmd(newer, 0, 0), 0);
}

CASE(age_decides_between_a_thread_and_its_cpu)
{
	pin_thread(0, 0);
	for (int cpu_first = 0; cpu_first < 2; cpu_first++) {
		int fds[2];

		for (int i = 0; i < 2; i++) {
			bool on_cpu = i != cpu_first;

			fds[i] = wide_rival(SHARING_FIRST |
					    on_cpu * PFM_FL_SYSTEM_WIDE);
			start_on(fds[i], on_cpu ? nth_cpu(0) : gettid());
		}
		spin(TURNS);
		EXPECT_TRUE(never_waited(fds[0]));
		EXPECT_TRUE(has_waited(fds[1]));
		close(fds[0]);
		close(fds[1]);
	}
}

CASE(it_yields_to_one_that_does_not_share)
{
	int fd = start_on(wide_rival(SHARING_FIRST), gettid());
	int plain = self_context();
	uint64_t count;

	spin(TURNS);
	EXPECT_TRUE(never_waited(fd));
	run_counted(plain, spin, TURNS);
	EXPECT_COUNT(insns(plain), TURNS * SPIN_INSNS + COUNTED_INSNS);
	EXPECT_TRUE(has_waited(fd));
	count = read_pmd(fd, 0, 0);
	spin(TURNS);
	EXPECT_GT(read_pmd(fd, 0, 0), count);
}

/* These rivals are stopped, or their thread sleeps or is on another CPU. */
CASE(nobody_is_marked_who_lost_no_time)
{
	struct actor *asleep = sleeper(ACTOR_THREAD);
	int fd = wide_rival(SHARING), idle = wide_rival(SHARING);

	pin_thread(0, 0);
	start_on(idle, asleep->tid);
	start_on(wide_rival(SHARING_FIRST), asleep->tid);
	load_on(wide_rival(0), gettid());
	load_on(wide_rival(SHARING_FIRST | PFM_FL_SYSTEM_WIDE), nth_cpu(0));
	if (nr_cpus() > 1)
		start_on(wide_rival(SHARING_CPU), nth_cpu(1));
	start_on(fd, gettid());
	spin(TURNS);
	EXPECT_TRUE(never_waited(fd));
	EXPECT_FALSE(is_marked(idle));
}

CASE(it_needs_sharing)
{
	EXPECT_REFUSED(pfm_create(PFM_FL_PRIORITY, NULL), EINVAL, "SHARE");
}

TEST_HARNESS_MAIN
