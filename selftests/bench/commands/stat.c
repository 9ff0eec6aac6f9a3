// SPDX-License-Identifier: MIT
/*
 * What "perfmon stat" adds to a command that does nothing, beside what "perf stat" adds.
 * The status is 1 if the target is missed.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "../bench.h"
#include "command.h"

#define NOTHING "/usr/bin/true"

/* We add at most this part of what perf adds. */
#define TARGET 0.1

/* The first run of a tool also pays for what the kernel sets up only once. */
static int64_t added_by(const char *tool, const char *options, int64_t alone)
{
	char *command;
	int64_t cost;

	must(asprintf(&command, "exec %s stat %s -o " RESULTS " " NOTHING, tool,
		      options));
	cost_of(command);
	cost = cost_of(command) - alone;
	free(command);
	return cost;
}

int main(void)
{
	static const char *const options[] = { "", "-x,", "-d",
					       "-e instructions", "-a" };
	int64_t alone;

	if (!on_model() || nr_cpus() != 1)
		errx(EXIT_FAILURE, "this needs the test machine, with --smp 1");
	alone = cost_of("exec " NOTHING);
	printf("Millions of instructions that stat adds to a command that does nothing\n");
	printf("%-16s %8s %8s %6s\n", "", "perfmon", "perf", "ratio");
	for (size_t i = 0; i < sizeof(options) / sizeof(*options); i++) {
		double ours = added_by("perfmon", options[i], alone);
		double perfs = added_by("perf", options[i], alone);

		printf("%-16s %8.1f %8.1f %6.3f  %s\n",
		       *options[i] ? options[i] : "default events", ours / 1e6,
		       perfs / 1e6, ours / perfs,
		       verdict(ours <= TARGET * perfs));
	}
	return target_missed;
}
