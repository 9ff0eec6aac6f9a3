// SPDX-License-Identifier: MIT
/* Without hyperthreading, each thread has the core's registers to itself. */
#include "../module/support/case.h"
#include "support/units.h"

#define OFFCORE USER_EVENT(0x01b7)
#define ROUNDS	20
#define TURNS	10240

static void spin_and_yield(unsigned long rounds)
{
	while (rounds--) {
		spin(TURNS);
		sched_yield();
	}
}

CASE(threads_take_turns_with_different_values)
{
	static const uint64_t values[] = { 0x4011, 0x0822 };
	volatile int *loaded = shared_memory(2 * sizeof(*loaded));

	pin_thread(0, 0);
	for (int n = 0; n < 2; n++) {
		uint64_t expected = ROUNDS * TURNS * SPIN_INSNS / 1024 *
				    synthetic_rate(OFFCORE, values[n]);
		int fd;

		if (must(fork()))
			continue;
		fd = new_context(0);
		write_pmc(fd, 0, 0, OFFCORE);
		write_pmd(fd, 0, 0, 0);
		write_pmc(fd, 0, PMC_OFFCORE(0), values[n]);
		load_on(fd, gettid());
		loaded[n] = true;
		ASSERT_TRUE(eventually(loaded[!n]));
		run_counted(fd, spin_and_yield, ROUNDS);
		EXPECT_WITHIN(read_pmd(fd, 0, 0), expected - expected / 100,
			      expected / 50);
		_exit(0);
	}
	reap(-1);
	reap(-1);
}

TEST_HARNESS_MAIN
