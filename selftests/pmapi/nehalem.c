// SPDX-License-Identifier: MIT
/* The events of Nehalem and Westmere that need a second register. */
#include <kselftest_harness.h>

#include "common.h"

#define LINE	     64
#define LINES	     16384 /* 1 MiB: too much for L2, but not for L3 */
#define L3_LATENCY   40	   /* on the model */
#define STRAY_MISSES 64	   /* of the stack and the library's data */

TEST(events_that_share_a_register_must_agree)
{
	pm_prog_t *prog =
		program_of(0, "OFFCORE_RESPONSE_0:DMND_DATA_RD", PM_USER);

	prog->events[1] = listed(1, "OFFCORE_RESPONSE_0:DMND_RFO")->event_id;
	EXPECT_EQ(PM_ERR_EVENT, pm_set_program_mythread(prog));
	EXPECT_TRUE(says(PM_ERR_EVENT, "same register"));
	EXPECT_EQ(0, sessions("task"));
}

static void walk(unsigned long lines)
{
	static volatile char buffer[LINES * LINE];

	for (unsigned long i = 0; i < lines; i++)
		(void)buffer[i * LINE];
}

/* Loads from the last-level cache that take longer than @threshold. */
static long long slow_loads(int threshold)
{
	pm_prog_t *prog = program_of(3, "mem-loads",
				     PM_USER | threshold << THRESH_SHIFT_MODE);
	pm_data_t data;

	must(-pm_set_program_mythread(prog));
	measure(walk, LINES);
	data = measure(walk, LINES);
	must(-pm_delete_program_mythread());
	return data.accu[3];
}

TEST(a_high_threshold_leaves_loads_out)
{
	pin_thread(0, 0);
	EXPECT_LT(slow_loads(MAX_THRESH_VALUE), slow_loads(MIN_THRESH_VALUE));
}

TEST(threshold_is_load_latency)
{
	int just_enough = L3_LATENCY / info.thresholdmult;

	if (!on_model())
		SKIP(return, "only the model's latencies are known");
	pin_thread(0, 0);
	EXPECT_TRUE(count_within(slow_loads(MIN_THRESH_VALUE), LINES, GLUE));
	EXPECT_TRUE(
		count_within(slow_loads(just_enough - 1), LINES, STRAY_MISSES));
	EXPECT_TRUE(count_within(slow_loads(just_enough), 0, STRAY_MISSES));
}

int main(int argc, char **argv)
{
	if (!this_pmu()->nehalem)
		ksft_exit_skip("this is neither Nehalem nor Westmere\n");
	init_and_hold(ALL_EVENTS);
	return test_harness_run(argc, argv);
}
