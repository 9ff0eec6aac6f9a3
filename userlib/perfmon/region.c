// SPDX-License-Identifier: MIT
/* The passes of a region: two fenced reads, and what lies between them. */
#include <stdlib.h>
#include <unistd.h>

#include "calibrate.h"
#include "region.h"

/*
 * A read is retried this often at most. Only a sampling period about as short
 * as the read itself can use the retries up.
 */
#define MAX_RETRIES 8

/*
 * This is the head of the list of regions that the thread is in. It lets the
 * closing read find its region without an argument.
 */
static __thread struct pfm_region *innermost;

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

static __attribute__((noinline)) void
read_by_ioctl(struct pfm_region *region, struct pfm_region_reading *reading)
{
	const struct pfm_fast *fast = region->fast;
	struct pfarg_vec vec = { (uintptr_t)region->timed, fast->count,
				 fast->member };
	bool missing = false;
	uint32_t sum = 0;

	reading->error = -pfm_ioctl(fast->fd, PFM_IOC_READ_TIMED, &vec);
	for (unsigned int n = 0; n < fast->count; n++) {
		reading->values[n] = region->timed[n].reg_value;
		missing |= !region->timed[n].reg_epoch;
		sum += region->timed[n].reg_epoch;
	}
	/* Epochs only grow, so their sum changes whenever one of them does. */
	reading->epoch = missing ? 0 : (sum ?: UINT32_MAX);
}

/*
 * It is never inlined, so that both ends of a pass run the same instructions.
 */
__attribute__((noinline)) void
pfm_region_read(struct pfm_region *region, struct pfm_region_reading *reading,
		uint32_t force_retry)
{
	const struct pfm_fast *fast = region->fast;
	unsigned int count = fast->count;

	reading->retries = 0;
	if (!region->rdpmc) {
		read_by_ioctl(region, reading);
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
		reading->epoch = fast->page.epoch;
		fence(region);
		if (fast->page.seq == (seq ^ force_retry))
			return;
		force_retry = 0;
	} while (++reading->retries <= MAX_RETRIES);
	reading->error = EAGAIN;
}

__PFM_BOUND __attribute__((noinline)) void
pfm_region_begin(struct pfm_region *region)
{
	bool rdpmc = pfm_fast_usable(region->fast);

	leave(region);
	if ((!region->calibrated || region->rdpmc != rdpmc ||
	     region->pmc_writes != pfm_pmc_writes) &&
	    !region->calibrating)
		pfm_region_calibrate(region);
	region->outer = innermost;
	/* A signal handler's region must find the list whole. */
	__pfm_fast_barrier();
	innermost = region;
	pfm_region_read(region, &region->begin, 0);
}

/*
 * Inline assembly calls this, and saves neither x87's registers nor those that
 * AVX-512 adds. So it must not reach the C library's string functions.
 */
static __attribute__((noinline, used)) void read_end(void)
{
	struct pfm_region *region = innermost;

	if (region)
		pfm_region_read(region, &region->end, region->force_retry);
}

void __pfm_region_read_end(void) __attribute__((alias("read_end")));

#ifdef __x86_64__
__PFM_BOUND void __pfm_region_stop(void) __attribute__((alias("read_end")));
#else
/*
 * One calibration serves callers from every compiler. So with the call that
 * reaches it, this runs as many instructions and branches as the assembly in
 * perfmon_region.h takes to find the global offset table.
 */
__asm__(".pushsection .text\n"
	".globl __pfm_region_stop\n"
	".type __pfm_region_stop, @function\n"
	"__pfm_region_stop:\n"
	"	call 1f\n"
	"1:	pop %eax\n"
	"	add $0, %eax\n"
	"	jmp read_end\n"
	".size __pfm_region_stop, . - __pfm_region_stop\n"
	".popsection");
#endif

static int check_thread(const struct pfm_fast *fast)
{
	if (pfm_fast_usable(fast) || fast->tid == gettid())
		return 0;
	return pfm_call_refuse(
		EINVAL,
		"a region is for the thread that called pfm_fast_open()");
}

#define lost(why) pfm_call_refuse(EAGAIN, "the pass is lost: " why)

/* The page does not say what went wrong, but the context's state may. */
static __attribute__((cold)) int explain_loss(const struct pfm_region *region)
{
	struct pfarg_info info;

	if (pfm_get_info(region->fast->fd, &info))
		return -1;
	if (!(info.state & PFM_STATE_LOADED))
		return lost("the context is not loaded");
	if (info.state & PFM_STATE_MASKED)
		return lost("an overflow has masked the context");
	if (info.limits & PFM_LIMIT_TAKEN)
		return lost(
			"the thread has run on a CPU whose counters firmware or perf had taken");
	if (region->begin.error || region->end.error)
		return lost(
			"the fast page was disarmed, or overflows left no time to read it");
	if (info.limits & PFM_LIMIT_KIND)
		return lost(
			"the thread has run on a kind of core that cannot count all of the events; keep it to the other kind, as with taskset");
	if (info.limits & PFM_LIMIT_SHARED)
		return lost(
			"the context has had to wait for its turn at the counters; or another set was active, or the counters were written, reset or masked");
	if (info.limits & PFM_LIMIT_GUEST)
		return lost(
			"kernel mode is not counted inside KVM_RUN; or another set was active, or the counters were written, reset or masked");
	return lost(
		"another set was active, or the counters were written, reset or masked");
}

int __pfm_region_result(struct pfm_region *region, uint64_t *counts)
{
	const struct pfm_region_reading *begin = &region->begin;
	const struct pfm_region_reading *end = &region->end;
	bool was_innermost = region == innermost;
	int error = begin->error ?: end->error;

	leave(region);
	if (!was_innermost)
		return pfm_call_refuse(
			EINVAL,
			"the region has not begun, or one inside it has not ended");
	if (check_thread(region->fast))
		return -1;
	if (error && error != EAGAIN)
		return pfm_call_failed(region->fast->fd, error);
	if (error || !begin->epoch || begin->epoch != end->epoch)
		return explain_loss(region);
	if (!region->calibrated && !region->calibrating &&
	    !pfm_region_is_stopped(region))
		return lost(
			"the region is not calibrated, as counting was off at the begin, or overflows or turns left no time");

	for (unsigned int n = 0; n < region->fast->count; n++)
		counts[n] = pfm_region_subtract(
			end->values[n] - begin->values[n],
			region->cost[n] + end->retries * region->retry_cost[n]);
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
	for (unsigned int n = 0; n < fast->count; n++) {
		region->timed[n].reg_num = fast->regs[n].reg_num;
		region->timed[n].reg_set = fast->regs[n].reg_set;
	}
	pfm_region_calibrate(region);
	return region;
}

void pfm_region_close(struct pfm_region *region)
{
	leave(region);
	free(region);
}
