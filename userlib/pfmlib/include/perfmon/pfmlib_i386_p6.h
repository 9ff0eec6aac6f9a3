/* SPDX-License-Identifier: MIT */
/*
 * Options for the Pentium Pro, II, III and M.
 */
#ifndef PERFMON_PFMLIB_I386_P6_H
#define PERFMON_PFMLIB_I386_P6_H

#include <perfmon/pfmlib.h>

#define PMU_I386_P6_NUM_COUNTERS  2
#define PMU_I386_P6_NUM_PERFSEL	  2
#define PMU_I386_P6_NUM_PERFCTR	  2
#define PMU_I386_P6_COUNTER_WIDTH 32

/*
 * This is the layout of an event selector. Only PMC0 has sel_en, which enables
 * both counters.
 */
typedef union {
	unsigned long val;
	struct {
		unsigned long sel_event_mask : 8;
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
	} perfsel;
} pfm_i386_p6_sel_reg_t;

typedef union {
	uint64_t val;
	struct {
		unsigned long ctr_count : 32;
		unsigned long ctr_res1 : 32;
	} perfctr;
} pfm_i386_p6_ctr_reg_t;

/* Only these counter masks have names, but any value up to 255 works. */
typedef enum {
	PFM_I386_P6_CNT_MASK_0,
	PFM_I386_P6_CNT_MASK_1,
	PFM_I386_P6_CNT_MASK_2,
	PFM_I386_P6_CNT_MASK_3
} pfm_i386_p6_cnt_mask_t;

#define PFM_I386_P6_SEL_INV  0x1 /* count the cycles below the counter mask */
#define PFM_I386_P6_SEL_EDGE 0x2 /* count how often the condition begins */

/**
 * typedef pfmlib_i386_p6_counter_t - the options of one event
 * @cnt_mask: if not 0, count the cycles with at least this many events
 * @flags: PFM_I386_P6_SEL_*
 */
typedef struct {
	pfm_i386_p6_cnt_mask_t cnt_mask;
	unsigned int flags;
} pfmlib_i386_p6_counter_t;

/*
 * A program passes this as the model_in of pfm_dispatch_events(). Element i of
 * the array has the options of event i.
 */
typedef struct {
	pfmlib_i386_p6_counter_t pfp_i386_p6_counters[PMU_I386_P6_NUM_COUNTERS];
	uint64_t reserved[4];
} pfmlib_i386_p6_input_param_t;

typedef struct {
	uint64_t reserved[8];
} pfmlib_i386_p6_output_param_t;

#endif /* PERFMON_PFMLIB_I386_P6_H */
