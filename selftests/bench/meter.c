// SPDX-License-Identifier: MIT
/* What an operation costs: by the model's ruler, or else by the TSC. */
#include <stdlib.h>
#include <unistd.h>
#include <x86intrin.h>

#include "bench.h"

#define LEAF_RULER 0x4fff0000

#define SLOW_ROUNDS 5

static bool has_ruler, has_lfence;
static struct cost overhead;

struct cost ruler(void)
{
	unsigned int low, rdmsrs, wrmsrs, high;

	asm volatile("cpuid"
		     : "=a"(low), "=b"(rdmsrs), "=c"(wrmsrs), "=d"(high)
		     : "a"(LEAF_RULER));
	return (struct cost){ (int64_t)high << 32 | low, rdmsrs + wrmsrs };
}

/* CPUID is the fence only where it has to be: under a hypervisor, it traps. */
static void fence(void)
{
	unsigned int leaf = 0;

	if (has_lfence)
		asm volatile("lfence" ::: "memory");
	else
		asm volatile("cpuid" : "+a"(leaf) : : "ebx", "ecx", "edx");
}

static struct cost cost_so_far(void)
{
	struct cost cycles = { 0 };

	if (has_ruler)
		return ruler();
	fence();
	cycles.work = __rdtsc();
	fence();
	return cycles;
}

struct cost cost_above(struct cost cost, struct cost base)
{
	return (struct cost){ cost.work - base.work, cost.msrs - base.msrs };
}

static int by_work(const void *a, const void *b)
{
	const struct cost *x = a, *y = b;

	return (x->work > y->work) - (x->work < y->work);
}

struct cost median_of(struct cost *costs, int count)
{
	qsort(costs, count, sizeof(*costs), by_work);
	return costs[count / 2];
}

static void nothing(struct rig *rig __attribute__((unused)))
{
}

/* One copy of this code runs every operation, the empty one included. */
static __attribute__((noipa)) struct cost once(struct rig *rig,
					       operation_t *operation)
{
	struct cost start = cost_so_far();

	operation(rig);
	return cost_above(cost_so_far(), start);
}

static struct cost median(struct rig *rig, operation_t *before,
			  operation_t *operation, operation_t *after,
			  int rounds)
{
	struct cost costs[ROUNDS];

	for (int i = 0; i < rounds; i++) {
		if (before)
			before(rig);
		costs[i] = once(rig, operation);
		if (after)
			after(rig);
	}
	return cost_above(median_of(costs, rounds), overhead);
}

struct cost measure(struct rig *rig, operation_t *before,
		    operation_t *operation, operation_t *after)
{
	return median(rig, before, operation, after, ROUNDS);
}

struct cost measure_slow(struct rig *rig, operation_t *before,
			 operation_t *operation)
{
	return median(rig, before, operation, NULL, SLOW_ROUNDS);
}

bool meter_init(bool force_cycles)
{
	has_ruler = on_model() && !force_cycles;
	has_lfence = __builtin_cpu_supports("sse2");
	/* A 32-bit kernel reads its clock faster while the TSC fits in a word. */
	while (__rdtsc() <= UINT32_MAX)
		sleep(1);
	overhead = measure(NULL, NULL, nothing, NULL);
	return has_ruler;
}
