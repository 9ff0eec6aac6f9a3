// SPDX-License-Identifier: MIT
/*
 * pm_cycles(). The time-stamp counter runs at the nominal rate, which Linux
 * does not publish: cpufreq and /proc/cpuinfo give the rate of the moment.
 */
#include <pthread.h>
#include <stdint.h>
#include <time.h>

#include <pmapi.h>

#define NS_PER_SECOND 1000000000
#define INTERVAL_NS   5000000
#define TRIES	      8

struct moment {
	uint64_t ticks;
	uint64_t ns;
};

static double rate;

/* Reads both clocks, and keeps the try that was interrupted least. */
static struct moment now(void)
{
	uint64_t shortest = UINT64_MAX;
	struct moment best = { 0 };

	for (int i = 0; i < TRIES; i++) {
		uint64_t before = __builtin_ia32_rdtsc(), took;
		struct timespec time;

		clock_gettime(CLOCK_MONOTONIC_RAW, &time);
		took = __builtin_ia32_rdtsc() - before;
		if (took >= shortest)
			continue;
		shortest = took;
		best.ticks = before + took / 2;
		best.ns = (uint64_t)time.tv_sec * NS_PER_SECOND + time.tv_nsec;
	}
	return best;
}

/* It spins, as the counter of an old processor stops in a deep sleep. */
static void measure(void)
{
	struct moment start = now(), end;

	do
		end = now();
	while (end.ns - start.ns < INTERVAL_NS);
	rate = (double)(end.ticks - start.ticks) * NS_PER_SECOND /
	       (double)(end.ns - start.ns);
}

double pm_cycles(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, measure);
	return rate;
}
