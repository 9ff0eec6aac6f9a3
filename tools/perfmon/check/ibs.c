// SPDX-License-Identifier: MIT
/*
 * Tests of AMD's instruction-based sampling. Silicon varies each period, and gives no
 * sample for an op that it tags and then throws away. So these tests do not count the
 * samples, as those of PEBS do. They judge what each one says.
 */
#include "check/probe.h"
#include "check/units.h"
#include "machine/ibs.h"
#include "util/base.h"

/*
 * These must come from a single run, to prove that interrupts work. The module may also
 * collect one sample when it stops.
 */
#define MIN_SAMPLES 10

/* IBS counts the end of its own interrupt, so a period must be much longer than that. */
#define WALK_PERIOD  10007
#define WALK_TURNS   400000
#define FETCH_PERIOD 2003
#define FETCH_TURNS  4000

/* A buffer of this size stays in the L1 cache. */
#define SMALL_SIZE 4096

/* A fetch may have the address of its aligned block, and not of an instruction. */
#define FETCH_BLOCK 64

/* Silicon may lose the address of an op. One sample in this many may be wrong. */
#define STRAY_DIVISOR 10

/**
 * struct tally - what the samples of one run say
 * @samples: the number that are not blank
 * @right: how many of those agree with the workload
 * @accesses: how many of the right ones are of the workload's load or store
 * @misses: how many of those missed the L1 cache, and have a latency
 * @origins: how many of those say where the line came from
 */
struct tally {
	int samples;
	int right;
	int accesses;
	int misses;
	int origins;
};

typedef void judge_t(const struct pfm_ring_sample *sample, struct tally *tally);

static char *buffer;
static size_t buffer_size;

static void walk(unsigned long turns)
{
	probe_walk(turns, buffer, buffer_size - 1);
}

static bool is_exact_in(const struct pfm_ring_sample *sample, uintptr_t start,
			uintptr_t end)
{
	return sample->flags & PFM_SAMPLE_PRECISE &&
	       sample->flags & PFM_SAMPLE_EXACT && sample->ip >= start &&
	       sample->ip < end;
}

/* Return: IBS_LOAD or IBS_STORE if probe_walk() does that at @ip, or else 0. */
static uint32_t access_at(uint64_t ip)
{
	if (ip == (uintptr_t)probe_walk_load)
		return IBS_LOAD;
	return ip == (uintptr_t)probe_walk_store ? IBS_STORE : 0;
}

/* A sample that had skidded would have the data of one op, and the address of another. */
static void judge_op(const struct pfm_ring_sample *sample, struct tally *tally)
{
	uint32_t data3 = PFM_IBS_SOURCE_DATA3(sample->data_source);
	uint32_t data2 = PFM_IBS_SOURCE_DATA2(sample->data_source);
	uint32_t access = data3 & (IBS_LOAD | IBS_STORE);

	if (!is_exact_in(sample, (uintptr_t)probe_walk,
			 (uintptr_t)probe_walk_end) ||
	    access != access_at(sample->ip) ||
	    (access && sample->data_addr - (uintptr_t)buffer >= buffer_size))
		return;
	tally->right++;
	tally->accesses += !!access;
	if (!(data3 & IBS_L1_MISS) || !sample->data_latency)
		return;
	tally->misses++;
	tally->origins += !!(data2 & (IBS_ORIGIN | IBS_ORIGIN_HIGH));
}

static void judge_fetch(const struct pfm_ring_sample *sample,
			struct tally *tally)
{
	tally->right += is_exact_in(sample,
				    (uintptr_t)probe_long_loop & -FETCH_BLOCK,
				    (uintptr_t)probe_long_loop_end);
}

static struct tally take_samples(const char *event, uint64_t period,
				 probe_work *work, unsigned long turns,
				 judge_t *judge)
{
	struct probe probe = { .event = event,
			       .period = period,
			       .sampling = true };
	const struct pfm_ring_sample *sample;
	struct tally tally = { 0 };

	probe_open(&probe);
	probe_run(&probe, work, turns);
	while ((sample = probe_sample(&probe))) {
		if (ibs_is_blank(sample))
			continue;
		tally.samples++;
		judge(sample, &tally);
	}
	if (tally.samples < MIN_SAMPLES)
		die("%d sample(s) from %lu turns of a loop", tally.samples,
		    turns);
	return tally;
}

static struct tally sample_walk(const char *event, size_t size)
{
	struct tally tally;

	buffer = probe_big_buffer();
	buffer_size = size;
	tally = take_samples(event, WALK_PERIOD, walk, WALK_TURNS, judge_op);
	if (tally.right < tally.samples - tally.samples / STRAY_DIVISOR)
		die("only %d of %d samples have an op's own address and data",
		    tally.right, tally.samples);
	if (!tally.accesses)
		die("none of %d samples is a load or a store", tally.samples);
	return tally;
}

void check_ibs_ops(const char *event)
{
	struct tally tally = sample_walk(event, SMALL_SIZE);

	printf("%d of %d samples have an op's own address", tally.right,
	       tally.samples);
}

/* The prefetchers and a large L3 cache may serve many of the loads, but not all. */
void check_ibs_loads(const char *event)
{
	struct tally tally = sample_walk(event, BIG_SIZE);

	if (tally.accesses < tally.right)
		die("only %d of %d samples are loads", tally.accesses,
		    tally.samples);
	if (!tally.origins)
		die("of %d loads that should miss the caches, %d have a latency, and none a source",
		    tally.accesses, tally.misses);
	printf("%d of %d samples are loads in the buffer, %d with a latency and a source",
	       tally.accesses, tally.samples, tally.origins);
}

/* Silicon also tags fetches that it has only guessed at. */
void check_ibs_fetches(const char *event)
{
	struct tally tally = take_samples(event, FETCH_PERIOD, probe_long_loop,
					  FETCH_TURNS, judge_fetch);

	if (tally.right < tally.samples / 2)
		die("only %d of %d samples are fetches of the loop",
		    tally.right, tally.samples);
	printf("%d of %d samples are fetches of the loop", tally.right,
	       tally.samples);
}
