// SPDX-License-Identifier: MIT
/* Tests of the units that see loads and stores, with a workload that misses the caches. */
#include <unistd.h>

#include "check/check.h"
#include "check/probe.h"
#include "check/units.h"
#include "events/program.h"
#include "machine/registers.h"
#include "util/base.h"

#define LINE_SIZE 64

/* This is an odd number of lines and many pages, so no prefetcher follows it. */
#define STRIDE (1021 * LINE_SIZE)

#define PERIOD 199

/*
 * Silicon follows only a few loads, which it picks at random. So the workload runs
 * until there are this many samples. One alone would not prove that interrupts work,
 * because the module also collects records when it stops.
 */
#define MIN_SAMPLES 10
#define MAX_ROUNDS  200

static volatile char *big_buffer;
static size_t position;

/* The loop keeps its state in registers, so that all its accesses are to the buffer. */
static void miss_caches(unsigned long count, bool storing)
{
	volatile char *buffer = big_buffer;
	size_t at = position;

	for (; count--; at = (at + STRIDE) % BIG_SIZE)
		if (storing)
			buffer[at] = 0;
		else
			(void)buffer[at];
	position = at;
}

static void miss_loads(unsigned long count)
{
	miss_caches(count, false);
}

static void miss_stores(unsigned long count)
{
	miss_caches(count, true);
}

static void miss_both(unsigned long count)
{
	miss_loads(count);
	miss_stores(count);
}

/* An erratum can make the module refuse one event of a unit that it drives. */
static void skip_if_refused(const char *text)
{
	struct events events = { 0 };
	int fd = trial_open();

	events_add(&events, text);
	if (fd >= 0 && event_try(events.list, fd))
		skip("%s", pfm_event_reason());
	close(fd);
}

static void sample_accesses(const char *event, probe_work *work,
			    const char *what)
{
	struct probe probe = { .event = event,
			       .period = PERIOD,
			       .sampling = true };
	const struct pfm_ring_sample *sample;
	int count = 0, right = 0, rounds = 0;

	big_buffer = probe_big_buffer();
	probe_open(&probe);
	for (; count < MIN_SAMPLES && rounds < MAX_ROUNDS; rounds++) {
		probe_run(&probe, work, LOOP_ITERATIONS);
		for (; (sample = probe_sample(&probe)); count++)
			right += sample->data_addr - (uintptr_t)big_buffer <
					 BIG_SIZE &&
				 sample->data_latency >=
					 event_spec(probe.events.list)->ldlat;
	}
	if (count < MIN_SAMPLES)
		die("%d sample(s) from %d %s", count, rounds * LOOP_ITERATIONS,
		    what);
	if (right < count / 2)
		die("only %d of %d samples are %s in the buffer", right, count,
		    what);
	printf("%d of %d samples are %s in the buffer", right, count, what);
}

void check_loads(const char *event)
{
	sample_accesses(event, miss_loads, "slow loads");
}

void check_stores(const char *event)
{
	skip_if_refused(event);
	sample_accesses(event, miss_stores, "stores");
}

/* Two different responses need a register each. */
void check_offcore(const char *event UNUSED)
{
	bool has_two = registers_count(PFM_ROLE_OFFCORE_RESPONSE) > 1;

	big_buffer = probe_big_buffer();
	probe_expect_counts(
		&(struct probe){ .event = has_two ? "LLC-loads:u,LLC-stores:u" :
						    "LLC-loads:u" },
		miss_both, LOOP_ITERATIONS);
}

void check_uncore(const char *event UNUSED)
{
	probe_need_privilege();
	big_buffer = probe_big_buffer();
	probe_expect_counts(
		&(struct probe){ .event = "UNC_CLK_UNHALTED,UNC_LLC_MISS:READ",
				 .flags = PFM_FL_SYSTEM_WIDE },
		miss_loads, LOOP_ITERATIONS);
}
