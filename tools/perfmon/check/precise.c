// SPDX-License-Identifier: MIT
/* Tests of the number of precise samples, and of the addresses of their instructions. */
#include <stdlib.h>
#include <string.h>

#include "check/probe.h"
#include "check/units.h"
#include "machine/kinds.h"
#include "util/alloc.h"
#include "util/base.h"

#define NR_SAMPLES 20

/*
 * Silicon counts an interrupt as a branch. A period that ends on one, or just at a
 * context switch, has no record of the loop's branch.
 */
#define MAX_STRAYS 2

/* Return: the event with which PEBS samples branches here, or NULL if it cannot. */
static const char *precise_branches(void)
{
	static const char *const exceptions[][2] = {
		{ "core2", NULL },
		{ "bonnell", NULL },
		{ "sandy_bridge", "event=0xc4,umask=4" },
		{ "haswell", "event=0xc4,umask=4" },
		{ "skylake", "event=0xc4,umask=4" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(exceptions); i++)
		if (!strcmp(kind_design(probe_kind()), exceptions[i][0]))
			return exceptions[i][1];
	return "branches";
}

/* Return: how many of the samples of @event are precise, and pass @is_right. */
static int sample_loop(const char *event, unsigned int per_iteration,
		       bool (*is_right)(const struct pfm_ring_sample *sample))
{
	struct probe probe = {
		.event = event,
		.period = LOOP_ITERATIONS / NR_SAMPLES * per_iteration,
		.sampling = true,
	};
	const struct pfm_ring_sample *sample;
	int count = 0, right = 0;

	probe_open(&probe);
	probe_run(&probe, probe_loop,
		  LOOP_ITERATIONS + LOOP_ITERATIONS / NR_SAMPLES / 2);
	for (; (sample = probe_sample(&probe)); count++)
		right += sample->flags & PFM_SAMPLE_PRECISE && is_right(sample);
	if (count != NR_SAMPLES)
		die("%d samples instead of %d", count, NR_SAMPLES);
	if (right < count - MAX_STRAYS)
		die("only %d of %d samples are precise, and in the right place",
		    right, count);
	return right;
}

/* The loop has one branch, so the place of that event's samples is known. */
static int sample_branch(const char *modifiers,
			 bool (*is_right)(const struct pfm_ring_sample *sample))
{
	char *event = xasprintf("%s/%s/%s", pfmlib_kind_name(probe_kind()),
				precise_branches(), modifiers);
	int right = sample_loop(event, 1, is_right);

	free(event);
	return right;
}

static bool is_in_loop(const struct pfm_ring_sample *sample)
{
	return probe_in_loop(sample->ip);
}

static bool is_on_branch(const struct pfm_ring_sample *sample)
{
	return sample->flags & PFM_SAMPLE_EXACT &&
	       sample->ip == (uintptr_t)probe_loop_branch;
}

/* An older record has the instruction after the event, which is the branch's target. */
static bool has_no_skid(const struct pfm_ring_sample *sample)
{
	return sample->flags & PFM_SAMPLE_EXACT ?
		       is_on_branch(sample) :
		       sample->ip == (uintptr_t)probe_loop_start;
}

void check_precise(const char *event)
{
	if (precise_branches())
		printf("%d of %d samples have no skid",
		       sample_branch("up", has_no_skid), NR_SAMPLES);
	else
		printf("%d of %d samples are precise, and in the loop",
		       sample_loop(event, LOOP_INSNS, is_in_loop), NR_SAMPLES);
}

void check_exact(const char *event UNUSED)
{
	printf("%d of %d samples are on the loop's branch",
	       sample_branch("upp", is_on_branch), NR_SAMPLES);
}
