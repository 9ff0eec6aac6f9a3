// SPDX-License-Identifier: MIT
/* Regions: two fenced reads, and the calibration of what lies between them. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <perfmon/perfmon_region.h>

#include "fast.h"

/* The cost is the least of so many empty passes: the first ones are cold. */
#define CALIBRATION_PASSES 16

/* Only a sampling period about as short as a read can use these up. */
#define MAX_RETRIES 8

struct reading {
	uint64_t values[PFM_FAST_MAX];
	unsigned int retries;
	int error;
};

struct pfm_region {
	const struct pfm_fast *fast;
	struct pfm_region *outer;
	bool has_lfence;
	bool rdpmc;	 /* reads use RDPMC, and not the ioctl */
	bool calibrated; /* for that kind of read */
	bool calibrating;
	uint32_t spoil; /* not 0: the closing read fails once */
	struct reading begin, end;
	uint64_t cost[PFM_FAST_MAX];
	uint64_t retry_cost[PFM_FAST_MAX];
};

/* The regions in which this thread is, so that the stop needs no argument. */
static __thread struct pfm_region *innermost
	__attribute__((tls_model("initial-exec")));

static void leave(struct pfm_region *region)
{
	struct pfm_region **link = &innermost;

	while (*link && *link != region)
		link = &(*link)->outer;
	if (*link)
		*link = region->outer;
}

/*
 * RDPMC neither waits for earlier instructions nor holds back later ones.
 * LFENCE does both: always on Intel, and on AMD as Linux sets it up. Before
 * SSE2, a user has only CPUID for that.
 */
static inline void fence(const struct pfm_region *region)
{
	uint32_t leaf = 0;

	if (region->has_lfence)
		__asm__ volatile("lfence" ::: "memory");
	else
		__asm__ volatile("cpuid"
				 : "+a"(leaf)
				 :
				 : "ebx", "ecx", "edx", "memory");
}

/* Both ends share this code, and a forced retry runs just as a real one does. */
static __attribute__((noinline)) void
take(const struct pfm_region *region, struct reading *reading, uint32_t spoil)
{
	const struct pfm_fast *fast = region->fast;
	unsigned int count = fast->count;

	reading->retries = 0;
	if (!region->rdpmc) {
		reading->error = pfm_fast_ioctl(fast, reading->values, count) ?
					 errno :
					 0;
		return;
	}

	reading->error = 0;
	do {
		uint32_t seq = pfm_fast_usable(fast);

		if (!seq)
			break;
		fence(region);
		for (unsigned int n = 0; n < count; n++)
			reading->values[n] = __pfm_fast_counter(fast, n);
		fence(region);
		if (fast->page.seq == (seq ^ spoil))
			return;
		spoil = 0;
	} while (++reading->retries <= MAX_RETRIES);
	reading->error = EAGAIN;
}

/* The least that an empty pass counts, with a @retry at its end or none. */
static bool measure(struct pfm_region *region, bool retry, uint64_t *least)
{
	unsigned int count = region->fast->count;
	uint64_t counts[PFM_FAST_MAX] = { 0 };
	bool measured = false;

	region->spoil = retry;
	memset(least, 0xff, count * sizeof(*least));
	for (int pass = 0; pass < CALIBRATION_PASSES; pass++) {
		pfm_region_begin(region);
		if (pfm_region_end(region, counts))
			continue;
		measured = true;
		for (unsigned int n = 0; n < count; n++)
			if (counts[n] < least[n])
				least[n] = counts[n];
	}
	region->spoil = 0;
	return measured;
}

static uint64_t less(uint64_t count, uint64_t cost)
{
	return count > cost ? count - cost : 0;
}

/* While the context does not count, the cost is nothing, and is not final. */
static void calibrate(struct pfm_region *region)
{
	uint64_t plain[PFM_FAST_MAX], retried[PFM_FAST_MAX];
	const struct pfm_fast *fast = region->fast;
	struct pfarg_info info;

	memset(region->cost, 0, sizeof(region->cost));
	memset(region->retry_cost, 0, sizeof(region->retry_cost));
	region->rdpmc = pfm_fast_usable(fast);
	region->calibrated = false;
	if (pfm_get_info(fast->fd, &info) ||
	    !(info.state & PFM_STATE_STARTED) || info.state & PFM_STATE_MASKED)
		return;

	region->calibrating = true;
	region->calibrated = measure(region, false, plain) &&
			     measure(region, true, retried);
	region->calibrating = false;
	if (!region->calibrated)
		return;
	for (unsigned int n = 0; n < fast->count; n++) {
		region->cost[n] = plain[n];
		region->retry_cost[n] = less(retried[n], plain[n]);
	}
}

__PFM_BOUND __attribute__((noinline)) void
pfm_region_begin(struct pfm_region *region)
{
	bool rdpmc = pfm_fast_usable(region->fast);

	leave(region);
	if ((!region->calibrated || region->rdpmc != rdpmc) &&
	    !region->calibrating)
		calibrate(region);
	region->outer = innermost;
	innermost = region;
	take(region, &region->begin, 0);
}

__PFM_BOUND __attribute__((noinline)) void __pfm_region_stop(void)
{
	struct pfm_region *region = innermost;

	if (region)
		take(region, &region->end, region->spoil);
}

static int check_thread(const struct pfm_fast *fast)
{
	if (pfm_fast_usable(fast) || fast->tid == gettid())
		return 0;
	return pfm_call_refuse(
		EINVAL,
		"a region is for the thread that called pfm_fast_open()");
}

int __pfm_region_result(struct pfm_region *region, uint64_t *counts)
{
	const struct reading *begin = &region->begin, *end = &region->end;
	bool was_innermost = region == innermost;
	int error = begin->error ?: end->error;

	leave(region);
	if (!was_innermost)
		return pfm_call_refuse(
			EINVAL,
			"the region has not begun, or one inside it has not ended");
	if (check_thread(region->fast))
		return -1;
	if (error == EAGAIN)
		return pfm_call_refuse(
			EAGAIN,
			"the pass is lost: the fast page was disarmed, or overflows left no time to read it");
	if (error) {
		errno = error; /* The ioctl has left its reason. */
		return -1;
	}

	for (unsigned int n = 0; n < region->fast->count; n++)
		counts[n] = less(end->values[n] - begin->values[n],
				 region->cost[n] +
					 end->retries * region->retry_cost[n]);
	return 0;
}

struct pfm_region *pfm_region_open(const struct pfm_fast *fast)
{
	struct pfm_region *region;

	if (!fast || check_thread(fast))
		return NULL;
	region = calloc(1, sizeof(*region));
	if (!region) {
		pfm_call_refuse(ENOMEM, "there is no memory for the region");
		return NULL;
	}
	region->fast = fast;
	region->has_lfence = __builtin_cpu_supports("sse2");
	calibrate(region);
	return region;
}

void pfm_region_close(struct pfm_region *region)
{
	leave(region);
	free(region);
}
