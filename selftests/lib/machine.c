// SPDX-License-Identifier: MIT
/* Where a test runs, as whom, and how exact its counts can be. */
#include <grp.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "selftest.h"

#define SLACK_BASE   100
#define SLACK_ONE_IN 1000
/* Processors differ on which mode an entry to the kernel belongs to. */
#define SLACK_BELOW 2

static cpu_set_t allowed;

static void __attribute__((constructor)) note_cpus(void)
{
	must(sched_getaffinity(0, sizeof(allowed), &allowed));
}

int nr_cpus(void)
{
	return CPU_COUNT(&allowed);
}

int nth_cpu(int n)
{
	int cpu = 0;

	n %= nr_cpus();
	while (!CPU_ISSET(cpu, &allowed) || n--)
		cpu++;
	return cpu;
}

void pin_thread(pid_t tid, int n)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(nth_cpu(n), &set);
	must(sched_setaffinity(tid, sizeof(set), &set));
}

void become_user(uid_t uid)
{
	struct stat device;

	must(stat(PFM_DEVICE, &device));
	must(setgroups(1, &device.st_gid));
	must(setresgid(uid, uid, uid));
	must(setresuid(uid, uid, uid));
	must(prctl(PR_SET_DUMPABLE, 1));
}

void drop_privilege(void)
{
	become_user(TEST_UID);
}

bool on_model(void)
{
	return getenv("PERFMON_CPU");
}

bool model_option(const char *option)
{
	return strstr(getenv("PERFMON_MODEL") ?: "", option);
}

uint64_t slack(uint64_t expected)
{
	if (on_model() && !model_option("count-interrupts"))
		return 0;
	return SLACK_BASE + expected / SLACK_ONE_IN;
}

bool count_within(uint64_t count, uint64_t expected, uint64_t extra)
{
	uint64_t below = on_model() ? 0 : SLACK_BELOW;
	uint64_t above = extra + slack(expected);

	if (count + below >= expected && count <= expected + above)
		return true;
	fprintf(stderr,
		"# counted %" PRIu64 ", not %" PRIu64 " to %" PRIu64 "\n",
		count, expected, expected + above);
	return false;
}

bool count_is(uint64_t count, uint64_t expected)
{
	return count_within(count, expected, 0);
}

uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ull + time.tv_nsec;
}
