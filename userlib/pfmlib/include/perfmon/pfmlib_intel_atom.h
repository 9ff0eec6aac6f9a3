/* SPDX-License-Identifier: MIT */
/* Options for the first Atoms. They use PEBS as Core 2 does: see pfmlib_core.h. */
#ifndef PERFMON_PFMLIB_INTEL_ATOM_H
#define PERFMON_PFMLIB_INTEL_ATOM_H

#include <perfmon/pfmlib.h>

#define PMU_INTEL_ATOM_NUM_COUNTERS 5 /* 2 general, 3 fixed */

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
} pfm_intel_atom_sel_reg_t;

#define PFM_INTEL_ATOM_SEL_INV	  0x1 /* count the cycles below the counter mask */
#define PFM_INTEL_ATOM_SEL_EDGE	  0x2 /* count how often the condition begins */
#define PFM_INTEL_ATOM_SEL_ANYTHR 0x4 /* count for both threads of the core */

/**
 * typedef pfmlib_intel_atom_counter_t - the options of one event
 * @cnt_mask: if not 0, count the cycles with at least this many events
 * @flags: PFM_INTEL_ATOM_SEL_*
 */
typedef struct {
	unsigned long cnt_mask;
	unsigned int flags;
} pfmlib_intel_atom_counter_t;

/*
 * A program passes this as the model_in of pfm_dispatch_events(). Element i of
 * the array has the options of event i.
 */
typedef struct {
	pfmlib_intel_atom_counter_t
		pfp_intel_atom_counters[PMU_INTEL_ATOM_NUM_COUNTERS];
	unsigned int pfp_intel_atom_pebs_used;
	uint64_t reserved[4];
} pfmlib_intel_atom_input_param_t;

#ifdef __cplusplus
extern "C" {
#endif

/**
 * pfm_intel_atom_has_pebs() - tell whether an event supports PEBS
 * @e: the event
 *
 * Return: 1, 0, or a negative PFMLIB_ERR_* code.
 */
int pfm_intel_atom_has_pebs(pfmlib_event_t *e);

#ifdef __cplusplus
}
#endif

#endif /* PERFMON_PFMLIB_INTEL_ATOM_H */
