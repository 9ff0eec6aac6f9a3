// SPDX-License-Identifier: MIT
/* What a begin and an end cost in the shared libpfmeter, with four events. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <perfmon/meter.h>

#include "pairs.h"

#define TARGET 400

/* This says which of a row's figures the target is for. */
enum judged {
	NEITHER,
	MEAN,
	WORST
};

static bool missed;

static void by_macro(const char *name)
{
	pfm_mark_begin(name);
	pfm_mark_end(name);
}

static void by_function(const char *name)
{
	(pfm_mark_begin)(name);
	(pfm_mark_end)(name);
}

/* Without counters a mark costs next to nothing, so make sure that there were some. */
static void check_measured(const char *prefix)
{
	struct pfm_mark_figures figures;
	char name[64];

	snprintf(name, sizeof(name), "%s0", prefix);
	if (pfm_mark_read(name, pfm_mark_event(3), 0, &figures))
		errx(EXIT_FAILURE, "%s", pfm_meter_reason());
	if (!pfm_mark_event(3) || pfm_mark_event(4) || figures.short_passes)
		errx(EXIT_FAILURE, "four events were not counted whole");
}

static void row(const char *what, pair_t *pair, const char *prefix,
		int nr_names, enum judged judged)
{
	struct pair_cost cost = measure_pairs(pair, prefix, nr_names);
	bool holds = (judged == MEAN ? cost.mean : cost.worst) <= TARGET;

	check_measured(prefix);
	printf("%-40s %5d %7" PRId64 " %7" PRId64 "  %s\n", what, nr_names,
	       cost.mean, cost.worst,
	       judged == NEITHER ? "" :
	       !holds		 ? "MISSED" :
	       judged == MEAN	 ? "the mean holds" :
				   "holds");
	missed |= judged != NEITHER && !holds;
}

static void rows(int nr_names)
{
	row("libpfmeter", by_macro, "region_", nr_names, WORST);
	row("libpfmeter, as functions", by_function, "region_", nr_names,
	    WORST);
	pfm_mark_begin("outer");
	row("libpfmeter, inside another region", by_macro, "region_", nr_names,
	    MEAN);
	pfm_mark_end("outer");
}

int main(void)
{
	setenv("PERFMON_REPORT", "/dev/null", 1);
	printf("%-40s %5s %7s %7s  (at most %d)\n",
	       "A begin and an end, with four events", "names", "mean", "worst",
	       TARGET);
	rows(1);
	rows(MANY_NAMES);
	row("libpfmeter, names of 40 characters", by_macro,
	    "solver::preconditioner::apply::level_", MANY_NAMES, NEITHER);
	return missed;
}
