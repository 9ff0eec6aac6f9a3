// SPDX-License-Identifier: MIT
/* Tests of the units that only some processors have. */
#include <stdlib.h>
#include <string.h>

#include "check/check.h"
#include "check/probe.h"
#include "machine/branch_stack.h"
#include "machine/registers.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/format.h"

#define PERIOD	   10007
#define NR_SAMPLES (LOOP_ITERATIONS * LOOP_INSNS / PERIOD)

/* The buffer is larger than any last-level cache of Nehalem or Westmere. */
#define BIG_SIZE  (32 << 20)
#define LINE_SIZE 64

static const struct unit lbr = { PFM_ROLE_LBR_SELECT, "instructions:u", true };
static const struct unit pebs = { PFM_ROLE_PEBS_ENABLE,
				  "BR_INST_RETIRED:ALL_BRANCHES:u:p", false };
static const struct unit latency = { PFM_ROLE_LOAD_LATENCY,
				     "mem-loads:u:ldlat=16", false };
static const struct unit offcore = {
	PFM_ROLE_OFFCORE_RESPONSE,
	"OFFCORE_RESPONSE_0:ANY_REQUEST:ANY_RESPONSE:u", false
};
static const struct unit uncore = { PFM_ROLE_UNCORE_SELECT, "UNC_CLK_UNHALTED",
				    false };

/*
 * Have libpfm3 encode the unit's event as if the module offered every register.
 * Return: the last PMC of the encoding, which is the unit's, or -1 if it fails.
 */
static int expected_pmc(const struct unit *unit)
{
	struct pfm_event_setup setup = {
		.flags = unit->branches ? PFM_SETUP_BRANCHES : 0,
	};
	static pfmlib_output_param_t regs;
	struct pfm_event_spec spec;

	if (pfm_parse_event(unit->event, &spec) ||
	    pfm_encode_events(&spec, 1, &setup, &regs))
		return -1;
	return regs.pfp_pmcs[regs.pfp_pmc_count - 1].reg_num;
}

bool unit_is_expected(const struct unit *unit)
{
	return expected_pmc(unit) >= 0;
}

void skip_without_unit(const struct unit *unit)
{
	if (!registers_count(unit->role))
		skip("the module does not offer PMC%d; hypervisors often hide it",
		     expected_pmc(unit));
}

static void check_lbr(void)
{
	struct probe probe = { .event = lbr.event,
			       .period = PERIOD,
			       .sampling = true,
			       .branches = true };
	const struct pfm_ring_sample *sample;
	int count = 0, right = 0;

	probe_open(&probe);
	probe_run(&probe, probe_loop, LOOP_ITERATIONS);
	while ((sample = probe_sample(&probe))) {
		struct branch branches[MAX_BRANCHES];
		unsigned int depth = branch_stack_read(sample, branches);

		for (unsigned int i = 0; i < depth; i++, count++)
			right += probe_in_loop(branches[i].from) &&
				 branches[i].to == (uintptr_t)probe_loop_start;
	}
	if (count < NR_SAMPLES)
		die("only %d branches were recorded", count);
	/* Some of the recorded branches are returns from interrupts. */
	if (right < count / 2)
		die("only %d of %d recorded branches are the loop's", right,
		    count);
	printf("%d of %d recorded branches are the loop's", right, count);
}

/*
 * A PEBS record has the address of the instruction after the event. For the
 * loop's branch, that is the start of the loop.
 */
static void check_pebs(void)
{
	struct probe probe = { .event = pebs.event,
			       .period = LOOP_ITERATIONS / NR_SAMPLES,
			       .sampling = true };
	const struct pfm_ring_sample *sample;
	int count = 0, right = 0;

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

/*
 * The stride is an odd number of lines and many pages, so no prefetcher follows
 * it.
 */
static void miss_caches(unsigned long loads)
{
	for (size_t at = 0; loads--; at = (at + 1021 * LINE_SIZE) % BIG_SIZE)
		(void)big_buffer[at];
}

static void check_latency(void)
{
	struct probe probe = { .event = latency.event,
			       .period = 199,
			       .sampling = true };
	const struct pfm_ring_sample *sample;
	int count = 0, right = 0;

	allocate_big();
	probe_open(&probe);
	probe_run(&probe, miss_caches, LOOP_ITERATIONS);
	for (; (sample = probe_sample(&probe)); count++)
		right += sample->data_addr - (uintptr_t)big_buffer < BIG_SIZE &&
			 sample->data_latency >=
				 event_spec(probe.events.list)->ldlat;
	/*
	 * A single sample would not prove that interrupts work, because the
	 * module also collects records when it stops.
	 */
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
	count_misses(offcore.event, 0);
}

static void check_uncore(void)
{
	probe_need_privilege();
	count_misses("UNC_CLK_UNHALTED,UNC_LLC_MISS:READ", PFM_FL_SYSTEM_WIDE);
}

const struct check unit_checks[] = {
	{ "last branches", check_lbr, &lbr },
	{ "precise sampling", check_pebs, &pebs },
	{ "load latency", check_latency, &latency },
	{ "offcore response", check_offcore, &offcore },
	{ "uncore", check_uncore, &uncore },
	{},
};
