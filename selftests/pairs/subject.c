// SPDX-License-Identifier: MIT
/*
 * usage: pairs-subject TURNS
 *
 * Runs flops(), between marks if PERFMON_EVENTS is set.
 */
#include <err.h>
#include <stdlib.h>

#include <perfmon/meter.h>

#include "flops.h"

int main(int argc, char **argv)
{
	unsigned long turns = argc == 2 ? strtoul(argv[1], NULL, 0) : 0;
	bool marked = getenv("PERFMON_EVENTS");

	if (!turns)
		errx(2, "usage: pairs-subject TURNS");
	if (marked)
		pfm_mark_begin("flops");
	flops(turns);
	if (marked)
		pfm_mark_end("flops");
	return 0;
}
