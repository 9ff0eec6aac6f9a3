// SPDX-License-Identifier: MIT
/*
 * pm_cycles(). The time-stamp counter runs at the nominal rate, which Linux
 * does not publish: cpufreq and /proc/cpuinfo give the rate of the moment.
 */
#include <stdatomic.h>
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
static uint64_t measure(void)
{
	struct moment start = now(), end;

	do
		end = now();
	while (end.ns - start.ns < INTERVAL_NS);
	return (uint64_t)((double)(end.ticks - start.ticks) * NS_PER_SECOND /
			  (double)(end.ns - start.ns));
}

/*
 * The first result to be stored stands. pthread_once() would hang a signal
 * handler that interrupts the first call.
 */
double pm_cycles(void)
{
	static _Atomic uint64_t rate;
	uint64_t unknown = 0;

	if (!rate)
		atomic_compare_exchange_strong(&rate, &unknown, measure());
	return (double)rate;
}
