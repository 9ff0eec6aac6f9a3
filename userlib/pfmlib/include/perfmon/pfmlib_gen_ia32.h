/* SPDX-License-Identifier: MIT */
/*
 * Options for Intel's architectural PMU: every processor after Westmere.
 */
#ifndef PERFMON_PFMLIB_GEN_IA32_H
#define PERFMON_PFMLIB_GEN_IA32_H

#include <perfmon/pfmlib.h>

#define PMU_GEN_IA32_MAX_COUNTERS  PFMLIB_MAX_PMCS
#define PMU_GEN_IA32_COUNTER_WIDTH 32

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
		unsigned long sel_any : 1;
		unsigned long sel_en : 1;
		unsigned long sel_inv : 1;
		unsigned long sel_cnt_mask : 8;
		unsigned long sel_res2 : 32;
	} perfevtsel;
} pfm_gen_ia32_sel_reg_t;

#define PFM_GEN_IA32_SEL_INV	0x1 /* count the cycles below the counter mask */
#define PFM_GEN_IA32_SEL_EDGE	0x2 /* count how often the condition begins */
#define PFM_GEN_IA32_SEL_ANYTHR 0x4 /* count for both threads of the core */

/**
 * typedef pfmlib_gen_ia32_counter_t - the options of one event
 * @cnt_mask: if not 0, count the cycles with at least this many events
 * @flags: PFM_GEN_IA32_SEL_*
 */
typedef struct {
	unsigned long cnt_mask;
	unsigned int flags;
} pfmlib_gen_ia32_counter_t;

/*
 * A program passes this as the model_in of pfm_dispatch_events(). Element i of
 * the array has the options of event i.
 */
typedef struct {
	pfmlib_gen_ia32_counter_t
		pfp_gen_ia32_counters[PMU_GEN_IA32_MAX_COUNTERS];
	uint64_t reserved[4];
} pfmlib_gen_ia32_input_param_t;

typedef struct {
	uint64_t reserved[8];
} pfmlib_gen_ia32_output_param_t;

#endif /* PERFMON_PFMLIB_GEN_IA32_H */
