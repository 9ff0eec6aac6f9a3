// SPDX-License-Identifier: MIT
/* Firmware has general counter 1, which is never free for a sharing context. */
#include "../../module/support/case.h"
#include "../../machines/support/msr.h"
#include "../support/share.h"

#define FIRMWARES 1

/* Linux overwrites some of firmware's counters on CPU 0, as it boots. */
#define UNTOUCHED 1

CASE(contexts_fill_the_other_counters_and_then_take_turns)
{
	uint64_t setting = read_msr(UNTOUCHED, msr_of_pmc(FIRMWARES));
	unsigned int nr_free = this_pmu()->nr_general - 1;
	int fds[PFM_MAX_SHARING], extra;

	ASSERT_TRUE(setting & SELECT_ENABLE);
	pin_thread(0, UNTOUCHED);
	for (unsigned int i = 0; i < nr_free; i++)
		fds[i] = start_on(rival(SHARING, 1), gettid());
	spin(LONG_TURNS / 10);
	for (unsigned int i = 0; i < nr_free; i++)
		EXPECT_TRUE(never_waited(fds[i]));

	extra = start_on(rival(SHARING, 1), gettid());
	spin(LONG_TURNS);
	EXPECT_TRUE(is_near(share_of(extra), nr_free / (nr_free + 1.0), 10));
	EXPECT_EQ(read_msr(UNTOUCHED, msr_of_pmc(FIRMWARES)), setting);
}

CASE(not_even_if_the_program_allows_it)
{
	pfarg_pmr_t allowed = { .reg_value = 1 << FIRMWARES };
	int fd = new_context(SHARING), occupant = new_context(0);

	pin_thread(0, UNTOUCHED);
	count_event(fd, 0, 0, EVENT_BRANCHES);
	must(pfm_allow_counters(fd, &allowed, 1));
	occupy(occupant, 0, FIRMWARES);
	start_on(occupant, gettid());
	start_on(fd, gettid());
	spin(LONG_TURNS / 10);
	EXPECT_EQ(read_pmd(fd, 0, 0), 0);
	EXPECT_TRUE(has_waited(fd));
}

TEST_HARNESS_MAIN
