// SPDX-License-Identifier: MIT
/*
 * What "perfmon record" adds to the machine's work. The status is 1 if a target is
 * missed.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "../bench.h"
#include "command.h"

#define RECORD "perfmon record -q -g -c 100003 -o " RESULTS " "

#define SHELL_LOOP \
	"sh -c 'i=0; while [ $i -lt 100 ]; do /usr/bin/true; i=$((i + 1)); done'"
#define LOOP_TARGET 1.15
#define LOOP_ROUNDS 5

/* An item of the second half of a crowd costs at most this times one of the first. */
#define LINEAR_TARGET 1.25

/* By then the recorder has taken all reports. */
#define BATCH_MICROSECONDS 100000

enum measure {
	FOLLOW,
	ATTACH,
	MEMORY,
	NR_MEASURES
};

/*
 * Return the median cost of a command, with the command @before ahead of each round.
 * The kernel's own chores add up to 2 million instructions to a single one.
 */
static int64_t usual_cost(const char *before, const char *command)
{
	struct cost costs[LOOP_ROUNDS] = { 0 };

	for (int i = 0; i < LOOP_ROUNDS; i++) {
		if (before)
			cost_of(before);
		costs[i].work = cost_of(command);
	}
	return median_of(costs, LOOP_ROUNDS).work;
}

static void shell_loop(void)
{
	int64_t first =
		usual_cost("rm -rf ~/.debug", "exec " RECORD SHELL_LOOP);
	int64_t again = usual_cost(NULL, "exec " RECORD SHELL_LOOP);
	int64_t alone = usual_cost(NULL, "exec " SHELL_LOOP);
	int64_t nothing = usual_cost(NULL, "exec " RECORD "/usr/bin/true") -
			  usual_cost(NULL, "exec /usr/bin/true");
	double worst = (double)(first > again ? first : again) / alone;

	printf("A command that does nothing: %.1f million instructions more\n",
	       nothing / 1e6);
	printf("A shell loop of 100 commands: %.1f million alone, %.3f times that recorded, %.3f into an empty cache: %s\n",
	       alone / 1e6, (double)again / alone, (double)first / alone,
	       verdict(worst <= LOOP_TARGET));
}

/* Return: the bytes on the line @key of a file such as /proc/meminfo. */
static int64_t bytes_in(const char *path, const char *key)
{
	FILE *file = fopen(path, "r");
	char line[256];

	while (file && fgets(line, sizeof(line), file)) {
		if (strncmp(line, key, strlen(key)))
			continue;
		fclose(file);
		return strtoll(line + strlen(key), NULL, 10) * 1024;
	}
	errx(EXIT_FAILURE, "%s has no %s", path, key);
}

/*
 * Run a crowd, which is @recorded or else is attached to at its peak. Add its
 * costs to @costs if it is recorded, and otherwise take them off.
 */
static void run_crowd(const char *kind, int count, bool recorded,
		      int64_t costs[NR_MEASURES])
{
	int64_t work = -ruler().work,
		slab = -bytes_in("/proc/meminfo", "SUnreclaim:");
	char *command, *pids = NULL, status[64];
	size_t size = 0;
	int fds[2];
	FILE *out;
	pid_t pid;

	must(asprintf(&command, "exec %s perfmon-bench-crowd %s %d",
		      recorded ? RECORD : "", kind, count));
	pid = start_command(command, fds);
	free(command);
	out = fdopen(fds[0], "r");
	must(getline(&pids, &size, out));
	fclose(out);
	usleep(BATCH_MICROSECONDS);
	slab += bytes_in("/proc/meminfo", "SUnreclaim:");

	if (recorded) {
		snprintf(status, sizeof(status), "/proc/%d/status", pid);
		costs[MEMORY] += slab + bytes_in(status, "RssAnon:");
	} else {
		/* The crowd sleeps, so this would warn that it has no samples. */
		must(asprintf(&command,
			      "exec " RECORD
			      "-p '%s' /usr/bin/true 2>/dev/null",
			      pids));
		costs[ATTACH] = cost_of(command);
		costs[MEMORY] -= slab;
		work -= costs[ATTACH];
		free(command);
	}
	finish_command(pid, fds[1]);
	work += ruler().work;
	costs[FOLLOW] += recorded ? work : -work;
	free(pids);
}

static void crowd(const char *kind, int most)
{
	static const char *const names[NR_MEASURES] = {
		"instructions to follow", "instructions to attach", "bytes"
	};
	/* Less than this for each item is lost among what the crowd itself takes. */
	static const int64_t noise[NR_MEASURES] = { 100, 100, 64 };
	int64_t costs[3][NR_MEASURES] = { 0 };

	for (int halves = 0; halves <= 2; halves++) {
		run_crowd(kind, halves * most / 2, false, costs[halves]);
		run_crowd(kind, halves * most / 2, true, costs[halves]);
	}
	for (int m = 0; m < NR_MEASURES; m++) {
		long long first = (costs[1][m] - costs[0][m]) / (most / 2);
		long long second = (costs[2][m] - costs[1][m]) / (most / 2);

		printf("%6d %-10s %-23s %10lld %11lld  %s\n", most, kind,
		       names[m], first, second,
		       verdict(second <=
			       LINEAR_TARGET * llabs(first) + noise[m]));
	}
}

int main(void)
{
	struct rlimit files = { 65536, 65536 };

	if (!on_model() || nr_cpus() != 1)
		errx(EXIT_FAILURE, "this needs the test machine, with --smp 1");
	must(setrlimit(RLIMIT_NOFILE, &files));
	setlinebuf(stdout);
	printf("What %sadds\n", RECORD);
	shell_loop();
	printf("%-41s %10s %11s\n", "For each of", "first half", "second half");
	crowd("threads", 10000);
	crowd("processes", 10000);
	crowd("mappings", 60000);
	return target_missed;
}
