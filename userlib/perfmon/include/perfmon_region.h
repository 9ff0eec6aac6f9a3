/* SPDX-License-Identifier: MIT */
/*
 * A region counts the events of a stretch of code, less those that measuring it
 * causes. One run from pfm_region_begin() to pfm_region_end() is a pass.
 */
#ifndef PERFMON_REGION_H
#define PERFMON_REGION_H

#include "perfmon_fast.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The cost of measuring is found once, by calibration, and is subtracted from
 * every pass. That works only if every caller runs the same instructions. So
 * the two calls that begin and end a pass take no argument on the stack, and
 * the second does not go through the PLT.
 */
#if __has_attribute(noplt)
#define __pfm_noplt noplt
#else
#define __pfm_noplt
#endif
#ifdef __i386__
#define __PFM_BOUND __attribute__((regparm(1), __pfm_noplt))
#else
#define __PFM_BOUND __attribute__((__pfm_noplt))
#endif

struct pfm_region;

/**
 * pfm_region_open() - make a region, and calibrate it
 * @fast: the calling thread's counters. Regions may share it; it must outlive
 *	them. NULL, from a pfm_fast_open() that failed, passes that failure on
 *
 * Return: a region for the calling thread, or NULL with errno set.
 */
struct pfm_region *pfm_region_open(const struct pfm_fast *fast);

/**
 * pfm_region_close() - free a region
 * @region: the region, or NULL
 */
void pfm_region_close(struct pfm_region *region);

/**
 * pfm_region_begin() - begin a pass, or begin it again
 * @region: the region. Different ones may nest
 *
 * Any failure is for pfm_region_end() to report.
 */
__PFM_BOUND void pfm_region_begin(struct pfm_region *region);

/*
 * Names that start with two underscores are only for pfm_region_end() to use.
 */

__PFM_BOUND void __pfm_region_stop(void);
void __pfm_region_read_end(void);

#if __has_attribute(noplt) || !__has_attribute(not_tail_called)
#define __pfm_region_call_stop __pfm_region_stop

os_err_t __pfm_region_result(struct pfm_region *region, uint64_t *counts);
#else
/*
 * Clang cannot be told to avoid the PLT, so the call is in assembly. The
 * compiler does not see that as a call, but a real one always follows it, so
 * the caller keeps no data below its stack pointer. On i386, %ebx is listed as
 * clobbered to keep the compiler from loading it within the pass.
 */
static inline __attribute__((always_inline)) void __pfm_region_call_stop(void)
{
#ifdef __x86_64__
	__asm__ volatile("call *__pfm_region_read_end@GOTPCREL(%%rip)"
			 :
			 :
			 : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10",
			   "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4",
			   "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",
			   "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
			   "memory");
#else
	__asm__ volatile("jmp 1f\n"
			 "1:\tcall 2f\n"
			 "2:\tpop %%eax\n"
			 "3:\tadd $_GLOBAL_OFFSET_TABLE_ + (3b - 2b), %%eax\n\t"
			 "call *__pfm_region_read_end@GOT(%%eax)"
			 :
			 :
			 : "eax", "ebx", "ecx", "edx", "xmm0", "xmm1", "xmm2",
			   "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "memory");
#endif
}

os_err_t __pfm_region_result(struct pfm_region *region, uint64_t *counts)
	__attribute__((not_tail_called));
#endif

/**
 * pfm_region_end() - end a pass
 * @region: the region that began last
 * @counts: receives the events since pfm_region_begin(), for each counter
 *
 * It is a macro, so that its arguments are evaluated after the pass.
 *
 * Return: 0, or -1 with errno set. EAGAIN means that the pass was not counted
 * whole, as after a set switch, a reset or a wait for a turn.
 */
#define pfm_region_end(region, counts) \
	(__pfm_region_call_stop(), __pfm_region_result(region, counts))

#ifdef __cplusplus
}
#endif

#endif /* PERFMON_REGION_H */
