// SPDX-License-Identifier: MIT
/* The test of a thread that moves between the kinds of core of a hybrid processor. */
#include <perfmon/perfmon_group.h>

#include "check/check.h"
#include "check/probe.h"
#include "util/base.h"

#define NR_TOURS 10

static int cpus[PFM_MAX_KINDS];

static void tour_kinds(unsigned long iterations)
{
	for (int i = 0; i < NR_TOURS; i++)
		for_each_kind(kind, pfmlib_all_kinds()) {
			probe_pin(cpus[kind]);
			probe_loop(iterations);
		}
}

static uint64_t count_on(const struct probe *probe, unsigned int kind)
{
	struct pfarg_by_kind pmd = { .reg_num = probe->events.list->pmds[kind],
				     .reg_kind = kind };

	if (pfm_read_by_kind(probe->fd, 0, &pmd, 1))
		die("%s", pfm_reason());
	return pmd.reg_value;
}

void check_migration(void)
{
	struct probe total = { .event = "instructions:u" }, apart = total;

	for_each_kind(kind, pfmlib_all_kinds())
		cpus[kind] = probe_cpu_of(kind);
	probe_open(&total);
	probe_exact(&total, tour_kinds, LOOP_ITERATIONS / NR_TOURS,
		    pfmlib_nr_kinds() * LOOP_COUNT);
	probe_close(&total);

	probe_open(&apart);
	probe_run(&apart, tour_kinds, LOOP_ITERATIONS / NR_TOURS);
	for_each_kind(kind, pfmlib_all_kinds())
		probe_near(count_on(&apart, kind), LOOP_COUNT);
	printf("exact through %u moves, and each kind has its share",
	       NR_TOURS * pfmlib_nr_kinds());
}
