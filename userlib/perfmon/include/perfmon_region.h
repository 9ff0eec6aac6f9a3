/* SPDX-License-Identifier: MIT */
/* Counting the events of a stretch of code, less those of measuring it. */
#ifndef PERFMON_REGION_H
#define PERFMON_REGION_H

#include "perfmon_fast.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The calibration can take off only what every caller pays alike. So the two
 * calls that bound a region use no PLT, and leave nothing on the stack.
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

__PFM_BOUND void __pfm_region_stop(void);
os_err_t __pfm_region_result(struct pfm_region *region, uint64_t *counts);

/**
 * pfm_region_end() - end a pass
 * @region: the region that began last
 * @counts: receives the events since pfm_region_begin(), for each counter
 *
 * It is a macro, so that its arguments are evaluated after the pass.
 *
 * Return: 0, or -1 with errno set.
 */
#define pfm_region_end(region, counts) \
	(__pfm_region_stop(), __pfm_region_result(region, counts))

#ifdef __cplusplus
}
#endif

#endif /* PERFMON_REGION_H */
