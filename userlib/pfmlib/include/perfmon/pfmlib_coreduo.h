/* SPDX-License-Identifier: MIT */
/*
 * Options for Core Duo and Core Solo.
 */
#ifndef PERFMON_PFMLIB_COREDUO_H
#define PERFMON_PFMLIB_COREDUO_H

#include <perfmon/pfmlib.h>

#define PMU_COREDUO_NUM_COUNTERS 2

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
} pfm_coreduo_sel_reg_t;

#define PFM_COREDUO_SEL_INV  0x1 /* count the cycles below the counter mask */
#define PFM_COREDUO_SEL_EDGE 0x2 /* count how often the condition begins */

/**
 * typedef pfm_coreduo_counter_t - the options of one event
 * @cnt_mask: if not 0, count the cycles with at least this many events
 * @flags: PFM_COREDUO_SEL_*
 */
typedef struct {
	unsigned long cnt_mask;
	unsigned int flags;
} pfm_coreduo_counter_t;

/*
 * A program passes this as the model_in of pfm_dispatch_events(). Element i of
 * the array has the options of event i.
 */
typedef struct {
	pfm_coreduo_counter_t pfp_coreduo_counters[PMU_COREDUO_NUM_COUNTERS];
	uint64_t reserved[4];
} pfmlib_coreduo_input_param_t;

#endif /* PERFMON_PFMLIB_COREDUO_H */
