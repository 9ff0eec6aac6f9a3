// SPDX-License-Identifier: MIT
/* What each report adds to "perfmon merge", in the first half of a job and the second. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <perfmon/meter.h>

#include "../bench.h"

#define RANKS	      10000
#define LINEAR_TARGET 1.25

/* Each rank has a region that all share, and one of its own. */
static void run_rank(int rank)
{
	pid_t pid = must(fork());
	char name[32];
	int status;

	if (!pid) {
		snprintf(name, sizeof(name), "%d", rank);
		setenv("PMI_RANK", name, 1);
		pfm_mark_begin("shared");
		pfm_mark_begin(name);
		pfm_mark_end(name);
		pfm_mark_end("shared");
		_exit(!!pfm_mark_report());
	}
	if (must(waitpid(pid, &status, 0)) && status)
		errx(EXIT_FAILURE, "rank %d wrote no report", rank);
}

static long long merge_cost(int reports)
{
	int64_t start = ruler().work;
	char *command;

	must(asprintf(
		&command,
		"perfmon merge --json reports >sum && head -c 99 sum | grep -q '\"reports\": %d,'",
		reports));
	if (system(command))
		errx(EXIT_FAILURE, "this failed: %s", command);
	free(command);
	return ruler().work - start;
}

int main(void)
{
	long long costs[3], first, second;
	int rank = 0;

	if (!on_model() || nr_cpus() != 1)
		errx(EXIT_FAILURE, "this needs the test machine, with --smp 1");
	must(mkdir("reports", 0777));
	setenv("PERFMON_REPORT", "reports/%r.json", 1);
	/* While one context exists, the others need not hook the scheduler anew. */
	new_context(PFM_FL_SHARE);
	pfm_mark_event(0);

	for (int halves = 0; halves <= 2; halves++) {
		while (rank < (halves * RANKS / 2 ?: 1))
			run_rank(rank++);
		costs[halves] = merge_cost(rank);
	}
	first = (costs[1] - costs[0]) / (RANKS / 2);
	second = (costs[2] - costs[1]) / (RANKS / 2);
	printf("Merging %d reports takes %lld instructions for each of the first half, and %lld of the second: %s\n",
	       RANKS, first, second,
	       second <= LINEAR_TARGET * first ? "holds" : "MISSED");
	return second > LINEAR_TARGET * first;
}
