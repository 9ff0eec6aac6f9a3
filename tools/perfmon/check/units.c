// SPDX-License-Identifier: MIT
/* Checks of the units that only Nehalem and Westmere have. */
#include <stdlib.h>
#include <string.h>

#include "check/probe.h"
#include "events/events.h"
#include "machine/registers.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/format.h"

#define LBR_MISPREDICTED BIT(63)

#define PERIOD	   10007
#define NR_SAMPLES (LOOP_ITERATIONS * LOOP_INSNS / PERIOD)

/* More than the largest last-level cache of these processors. */
#define BIG_SIZE  (32 << 20)
#define LINE_SIZE 64

static bool has_pmc(unsigned int pmc)
{
	pfmlib_regmask_t pmcs;
	int type;

	return !pfm_get_pmu_type(&type) &&
	       (type == PFMLIB_INTEL_NHM_PMU || type == PFMLIB_INTEL_WSM_PMU) &&
	       !pfm_get_impl_pmcs(&pmcs) && pfm_regmask_isset(&pmcs, pmc);
}

static bool is_nehalem(void)
{
	return has_pmc(PMC_PEBS);
}

static bool has_uncore(void)
{
	return has_pmc(PMC_UNCORE);
}

static void need_pmc(unsigned int pmc)
{
	if (!register_exists("pmc", pmc))
		skip("the module does not offer PMC%u; hypervisors often hide it",
		     pmc);
}

static void check_lbr(void)
{
	struct probe probe = { .event = "instructions:u",
			       .period = PERIOD,
			       .sampling = true,
			       .branches = true };
	const struct pfm_ring_sample *sample;
	int count = 0, right = 0;

	need_pmc(PMC_LBR);
	probe_open(&probe);
	probe_run(&probe, probe_loop, LOOP_ITERATIONS);
	while ((sample = probe_sample(&probe))) {
		const uint64_t *pmds = (const uint64_t *)(sample + 1);

		for (unsigned int i = 1; i + 1 < sample->nr_pmds;
		     i += 2, count++)
			right += probe_in_loop(pmds[i] & ~LBR_MISPREDICTED) &&
				 pmds[i + 1] == (uintptr_t)probe_loop_start;
	}
	if (count < NR_SAMPLES)
		die("only %d branches were recorded", count);
	/* The others are returns from interrupts. */
	if (right < count / 2)
		die("only %d of %d recorded branches are the loop's", right,
		    count);
	printf("%d of %d recorded branches are the loop's", right, count);
}

/* Every record of the loop's branch must have the address that it goes to. */
static void check_pebs(void)
{
	struct probe probe = { .event = "BR_INST_RETIRED:ALL_BRANCHES:u:p",
			       .period = LOOP_ITERATIONS / NR_SAMPLES,
			       .sampling = true };
	const struct pfm_ring_sample *sample;
	int count = 0, right = 0;

	need_pmc(PMC_PEBS);
	probe_open(&probe);
	probe_run(&probe, probe_loop, LOOP_ITERATIONS + probe.period / 2);
	for (; (sample = probe_sample(&probe)); count++)
		right += sample->flags & PFM_SAMPLE_PRECISE &&
			 sample->ip == (uintptr_t)probe_loop_start;
	if (count != NR_SAMPLES || right != count)
		die("%d samples instead of %d; %d have no skid", count,
		    NR_SAMPLES, right);
	printf("%d of %d samples, none with skid", count, NR_SAMPLES);
}

static volatile char *big_buffer;

static void allocate_big(void)
{
	big_buffer = memset(xcalloc(BIG_SIZE, 1), 1, BIG_SIZE);
}

/* An odd stride of many pages, which no prefetcher follows. */
static void miss_caches(unsigned long loads)
{
	for (size_t at = 0; loads--; at = (at + 1021 * LINE_SIZE) % BIG_SIZE)
		(void)big_buffer[at];
}

static void check_latency(void)
{
	struct probe probe = { .event = "mem-loads:u:ldlat=16",
			       .period = 199,
			       .sampling = true };
	const struct pfm_ring_sample *sample;
	int count = 0, right = 0;

	need_pmc(PMC_LATENCY);
	allocate_big();
	probe_open(&probe);
	probe_run(&probe, miss_caches, LOOP_ITERATIONS);
	for (; (sample = probe_sample(&probe)); count++)
		right += sample->data_addr - (uintptr_t)big_buffer < BIG_SIZE &&
			 sample->data_latency >= probe.events.list->spec.ldlat;
	/* One sample needs no interrupt: the stop would find it. */
	if (count < 2)
		die("%d sample(s) from %d slow loads", count, LOOP_ITERATIONS);
	if (right < count / 2)
		die("only %d of %d samples are slow loads from the buffer",
		    right, count);
	printf("%d of %d samples are slow loads from the buffer", right, count);
}

static void count_misses(const char *event, uint32_t flags)
{
	struct probe probe = { .event = event, .flags = flags };

	allocate_big();
	probe_open(&probe);
	probe_run(&probe, miss_caches, LOOP_ITERATIONS);
	for (size_t i = 0; i < probe.events.count; i++) {
		if (!probe_read(&probe, i))
			die("%s counted nothing", probe.events.list[i].name);
		printf("%s%s %s", i ? ", " : "",
		       with_commas(probe_read(&probe, i)),
		       probe.events.list[i].name);
	}
}

static void check_offcore(void)
{
	need_pmc(PMC_OFFCORE);
	count_misses("OFFCORE_RESPONSE_0:ANY_REQUEST:ANY_RESPONSE:u", 0);
}

static void check_uncore(void)
{
	need_pmc(PMC_UNCORE);
	probe_need_privilege();
	count_misses("UNC_CLK_UNHALTED,UNC_LLC_MISS:READ", PFM_FL_SYSTEM_WIDE);
}

const struct check unit_checks[] = {
	{ "last branches", check_lbr, is_nehalem },
	{ "precise sampling", check_pebs, is_nehalem },
	{ "load latency", check_latency, is_nehalem },
	{ "offcore response", check_offcore, is_nehalem },
	{ "uncore", check_uncore, has_uncore },
	{},
};
