// SPDX-License-Identifier: MIT
/*
 * usage: loop-old [REGION]
 *
 * Run a loop of ten million instructions, and mark it if there is a REGION.
 */
#include <stdlib.h>

#include <perfmon/meter.h>
#include <selftest.h>

#ifndef INSTRUCTIONS
#define INSTRUCTIONS 10000000
#endif

int main(int argc, char **argv)
{
	if (argc > 1) {
		pfm_mark_begin(argv[1]);
		sprint(INSTRUCTIONS / SPRINT_INSNS);
		pfm_mark_end(argv[1]);
	} else {
		sprint(INSTRUCTIONS / SPRINT_INSNS);
	}
	return EXIT_SUCCESS;
}
