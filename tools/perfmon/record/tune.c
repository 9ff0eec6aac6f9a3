// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include <perfmon/perfmon_ring.h>

#include "events/events.h"
#include "record/tune.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/clock.h"

/* Events a second, for a first guess. */
#define STEADY_RATE 1000000000
#define OTHER_RATE  10000000

/* How far below that guess a steady event may go, and how low any other. */
#define THREAD_RANGE 64
#define CPU_RANGE    4
#define LEAST_PERIOD 101

/* Samples, taken or overdue, that make a judgement. */
#define EVIDENCE 8

/* A period falls by this much at most, as too few samples say little. */
#define MAX_FALL 4

static bool is_steady(const struct event *event)
{
	return event_is(event, "cycles") || event_is(event, "ref-cycles") ||
	       event_is(event, "instructions");
}

/* An odd period is less likely to keep step with a loop. */
uint64_t tune_guess(const struct event *event, unsigned int frequency)
{
	uint64_t rate = is_steady(event) ? STEADY_RATE : OTHER_RATE;

	return MAX(rate / frequency, LEAST_PERIOD) | 1;
}

/* An idle CPU must not wake to a period that floods it with interrupts. */
struct dial *tune_start(const struct events *events, bool system_wide)
{
	struct dial *dials = xcalloc(events->count, sizeof(*dials));

	for (size_t i = 0; i < events->count; i++) {
		const struct event *event = &events->list[i];

		dials[i].period = event->period;
		dials[i].least = LEAST_PERIOD;
		if (is_steady(event))
			dials[i].least =
				event->period /
				(system_wide ? CPU_RANGE : THREAD_RANGE);
	}
	return dials;
}

/* Return: whether the period has changed. */
static bool turn(struct dial *dial, uint64_t time, unsigned int frequency,
		 uint64_t dropped)
{
	double due = (double)(time - dial->since) * frequency / NSEC_PER_SEC;
	uint64_t least = MAX(dial->least, dial->period / MAX_FALL);
	uint64_t before = dial->period;

	if (time == dial->since || (dial->samples < EVIDENCE && due < EVIDENCE))
		return false;
	/* Samples that were lost are no reason to ask for more. */
	if (dropped != dial->dropped)
		least = dial->period;

	*dial = (struct dial){
		.period = MAX((uint64_t)(dial->events / due), least) | 1,
		.least = dial->least,
		.since = time,
		.dropped = dropped,
	};
	return dial->period != before;
}

void tune(struct dial *dials, const struct events *events, int fd,
	  unsigned int frequency, uint64_t dropped)
{
	pfarg_set_info_t set = { 0 };

	if (pfm_getinfo_sets(fd, 0, &set, sizeof(set)))
		die("cannot read the time: %s", pfm_reason());
	for (size_t i = 0; i < events->count; i++) {
		pfarg_pmr_t pmd = { .reg_num = events->list[i].pmd };

		if (!turn(&dials[i], set.set_duration, frequency, dropped))
			continue;
		pmd.reg_value = -dials[i].period;
		if (pfm_set_periods(fd, &pmd, 1))
			die("cannot change the period: %s", pfm_reason());
	}
}
