// SPDX-License-Identifier: MIT
/* AnyThread counts for the whole core. CPUs 0 and 1 must share one. */
#include "support/case.h"

#define TURNS 1000000
#define RUN   (TURNS * SPIN_INSNS)

CASE(the_siblings_events_too)
{
	struct actor *sibling = sleeper(ACTOR_THREAD);
	int fd = counting_context(PFM_FL_SYSTEM_WIDE);

	pin_thread(0, 0);
	pin_thread(sibling->tid, 1);
	write_pmc(fd, 0, 1, event_select(EVENT_INSNS) | SELECT_ANY);
	write_pmc(fd, 0, PMC_FIXED, FIXED_USER(0) | FIXED_ANY(0));
	write_pmd(fd, 0, PMD_FIXED(0), 0);
	load_on(fd, nth_cpu(0));

	must(pfm_start(fd, NULL));
	spin(TURNS);
	finish(sibling, 2 * TURNS);
	must(pfm_stop(fd));

	EXPECT_WITHIN(insns(fd), RUN, RUN / 100);
	EXPECT_WITHIN(read_pmd(fd, 0, 1), 3 * RUN - RUN / 100, RUN / 50);
	EXPECT_WITHIN(read_pmd(fd, 0, PMD_FIXED(0)), 3 * RUN - RUN / 100,
		      RUN / 50);
}

TEST_HARNESS_MAIN
