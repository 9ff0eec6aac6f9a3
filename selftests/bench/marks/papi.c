// SPDX-License-Identifier: MIT
/* What a begin and an end cost in PAPI's high-level interface, with four events. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <papi.h>

#include "pairs.h"

static void pair(const char *name)
{
	if (PAPI_hl_region_begin(name) || PAPI_hl_region_end(name))
		errx(EXIT_FAILURE, "PAPI cannot measure a region");
}

static void row(int nr_names)
{
	struct pair_cost cost = measure_pairs(pair, "region_", nr_names);

	printf("%-40s %5d %7" PRId64 " %7" PRId64 "\n",
	       "PAPI's high-level pair", nr_names, cost.mean, cost.worst);
}

int main(void)
{
	setenv("PAPI_EVENTS",
	       "PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_BR_MSP,PAPI_L3_TCM", 1);
	row(1);
	row(MANY_NAMES);
	/* PAPI would now write a report with a record for each call. */
	fflush(stdout);
	_Exit(EXIT_SUCCESS);
}
