/* SPDX-License-Identifier: MIT */
/* Options for Core 2. */
#ifndef PERFMON_PFMLIB_CORE_H
#define PERFMON_PFMLIB_CORE_H

#include <perfmon/pfmlib.h>

#define PMU_CORE_NUM_GEN_COUNTERS   2
#define PMU_CORE_NUM_FIXED_COUNTERS 3
#define PMU_CORE_NUM_COUNTERS	    5

/* This is the layout of an event selector. */
typedef union {
	unsigned long long val;
	struct {
		unsigned long sel_event_select : 8;
		unsigned long sel_unit_mask : 8;
		unsigned long sel_usr : 1;
		unsigned long sel_os : 1;
		unsigned long sel_edge : 1;
		unsigned long sel_pc : 1;
		unsigned long sel_int : 1;
		unsigned long sel_res1 : 1;
		unsigned long sel_en : 1;
		unsigned long sel_inv : 1;
		unsigned long sel_cnt_mask : 8;
		unsigned long sel_res2 : 32;
	} perfevtsel;
} pfm_core_sel_reg_t;

#define PFM_CORE_SEL_INV  0x1 /* count the cycles below the counter mask */
#define PFM_CORE_SEL_EDGE 0x2 /* count how often the condition begins */

/**
 * typedef pfmlib_core_counter_t - the options of one event
 * @cnt_mask: if not 0, count the cycles with at least this many events
 * @flags: PFM_CORE_SEL_*
 */
typedef struct {
	unsigned long cnt_mask;
	unsigned int flags;
} pfmlib_core_counter_t;

/**
 * typedef pfmlib_core_pebs_t - precise sampling
 * @pebs_used: if not 0, the first event that supports PEBS is sampled with it, on
 *	counter 0. The others only count
 */
typedef struct {
	unsigned int pebs_used;
} pfmlib_core_pebs_t;

/*
 * A program passes this as the model_in of pfm_dispatch_events(). Element i of
 * the array has the options of event i.
 */
typedef struct {
	pfmlib_core_counter_t pfp_core_counters[PMU_CORE_NUM_COUNTERS];
	pfmlib_core_pebs_t pfp_core_pebs;
	uint64_t reserved[4];
} pfmlib_core_input_param_t;

typedef struct {
	uint64_t reserved[8];
} pfmlib_core_output_param_t;

#ifdef __cplusplus
extern "C" {
#endif

/**
 * pfm_core_is_pebs() - tell whether an event supports PEBS
 * @e: the event
 *
 * Return: 1, 0, or a negative PFMLIB_ERR_* code.
 */
int pfm_core_is_pebs(pfmlib_event_t *e);

#ifdef __cplusplus
}
#endif

#endif /* PERFMON_PFMLIB_CORE_H */
