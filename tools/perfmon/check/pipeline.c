// SPDX-License-Identifier: MIT
/* Tests of the units that see the pipeline: the front-end register, and top-down. */
#include <stdlib.h>

#include "check/probe.h"
#include "check/units.h"
#include "util/base.h"
#include "util/format.h"

#define NR_FLUSHES 10000

#define NR_PARTS 4
#define LEVEL_1 \
	"slots:u,topdown-retiring:u,topdown-bad-spec:u,topdown-fe-bound:u,topdown-be-bound:u"
#define LEVEL_2 \
	"topdown-heavy-ops:u,topdown-br-mispredict:u,topdown-fetch-lat:u,topdown-mem-bound:u"

/* The processor gives each part as a fraction of 255, and may round every one off. */
#define ROUNDING(slots) ((slots)*NR_PARTS / 255)

/* Each call finds that the loop's code has left all caches. */
static void miss_code(unsigned long calls)
{
	while (calls--) {
		__asm__ volatile("clflush %0; mfence"
				 :
				 : "m"(*probe_loop_start));
		probe_loop(1);
	}
}

void check_front_end(const char *event)
{
	probe_expect_counts(&(struct probe){ .event = event }, miss_code,
			    NR_FLUSHES);
}

static void check_second_level(const struct probe *probe, uint64_t slots)
{
	for (size_t i = 1; i <= NR_PARTS; i++)
		if (probe_read(probe, NR_PARTS + i) >
		    probe_read(probe, i) + ROUNDING(slots))
			die("%s is more than %s, of which it is a part",
			    probe->events.list[NR_PARTS + i].name,
			    probe->events.list[i].name);
}

void check_top_down(const char *event UNUSED)
{
	bool has_two = pfm_find_kind_registers(probe_kind(),
					       PFM_ROLE_TOPDOWN_COUNTER, NULL,
					       0) > NR_PARTS;
	struct probe probe = { .event = has_two ? LEVEL_1 "," LEVEL_2 :
						  LEVEL_1 };
	uint64_t slots, retiring, sum = 0;

	probe_open(&probe);
	probe_run(&probe, probe_loop, LOOP_ITERATIONS);
	slots = probe_read(&probe, 0);
	retiring = probe_read(&probe, 1);
	for (size_t i = 1; i <= NR_PARTS; i++)
		sum += probe_read(&probe, i);

	/* Each of the loop's instructions takes one slot to retire. */
	if (retiring < LOOP_COUNT / 2 || retiring > LOOP_COUNT * 2)
		die("%s slots retired %s instructions", with_commas(retiring),
		    with_commas(LOOP_COUNT));
	if (sum + ROUNDING(slots) < slots || sum > slots + ROUNDING(slots))
		die("the parts of %s slots add up to %s", with_commas(slots),
		    with_commas(sum));
	if (has_two)
		check_second_level(&probe, slots);
	printf("the parts add up to %s slots, of which %s retire",
	       with_commas(slots), with_commas(retiring));
}
