// SPDX-License-Identifier: MIT
/* What goes on beside the players. */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <sys/syscall.h>

#include "../machine.h"
#include "fuzz.h"

#define NR_SETS 2

/* Half of the time its sets take turns, and then their sum must be exact. */
static void testify(int fd)
{
	uint64_t base = one_of(0, (1u << 31) - 1000, (1ull << 48) - 1000);
	uint32_t flags = one_in(2) ? PFM_SETFL_TIME_SWITCH : 0;
	unsigned long turns = below(10000);
	uint64_t counted = 0;

	for (int set = 0; set < NR_SETS; set++) {
		create_set(fd, set, flags, flags ? PFM_MIN_TIMEOUT : 0);
		count_event(fd, set, PMD_INSNS, EVENT_INSNS);
		write_pmd(fd, set, PMD_INSNS, base);
	}
	if (pfm_attach(fd, 0, gettid())) {
		must(errno == EBUSY ? 0 : -1);
		return;
	}
	run_counted(fd, spin, turns);
	/* Its registers go to somebody else meanwhile. */
	usleep(board->system_wide ? 0 : below(100000));
	run_counted(fd, spin, turns);
	must(pfm_unload_context(fd));

	for (int set = 0; set < NR_SETS; set++)
		counted += read_pmd(fd, set, PMD_INSNS) - base;
	reached(FEAT_WITNESS, true);
	if (!count_is(counted, 2 * (turns * SPIN_INSNS + COUNTED_INSNS)))
		count(&board->miscounts);
}

/* Counts a known loop, again and again. No player knows its thread id. */
void witness(void)
{
	while (!round_is_over()) {
		int fd = pfm_create(0, NULL);

		must(fd >= 0 || errno == EBUSY ? 0 : -1);
		for (int n = below(4); fd >= 0 && n >= 0; n--)
			testify(fd);
		close(fd);
		/* While it is loaded, no system-wide context can be. */
		usleep(below(board->system_wide ? 500000 : 10000));
	}
}

void disturb_machine(void)
{
	while (!round_is_over()) {
		int cpu = 1 + below(board->cpus - 1), event;

		event = perf_instructions(0, -1);
		spin(below(10000));
		close(event);
		set_online(cpu, false);
		usleep(below(100000));
		set_online(cpu, true);
		usleep(below(500000));
	}
}
