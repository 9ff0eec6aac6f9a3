/* SPDX-License-Identifier: MIT */
/*
 * Options for Nehalem and Westmere, core and uncore.
 */
#ifndef PERFMON_PFMLIB_INTEL_NHM_H
#define PERFMON_PFMLIB_INTEL_NHM_H

#include <perfmon/pfmlib.h>

#define PMU_NHM_NUM_COUNTERS 16 /* 4 general, 3 fixed, 9 uncore */

/*
 * These are the layouts of a core selector, an uncore selector and the branch
 * filter.
 */
typedef union {
	unsigned long long val;
	struct {
		unsigned long sel_event : 8;
		unsigned long sel_umask : 8;
		unsigned long sel_usr : 1;
		unsigned long sel_os : 1;
		unsigned long sel_edge : 1;
		unsigned long sel_pc : 1;
		unsigned long sel_int : 1;
		unsigned long sel_anythr : 1;
		unsigned long sel_en : 1;
		unsigned long sel_inv : 1;
		unsigned long sel_cnt_mask : 8;
		unsigned long sel_res2 : 32;
	} perfevtsel;
	struct {
		unsigned long usel_event : 8;
		unsigned long usel_umask : 8;
		unsigned long usel_res1 : 1;
		unsigned long usel_occ : 1;
		unsigned long usel_edge : 1;
		unsigned long usel_res2 : 1;
		unsigned long usel_int : 1;
		unsigned long usel_res3 : 1;
		unsigned long usel_en : 1;
		unsigned long usel_inv : 1;
		unsigned long usel_cnt_mask : 8;
		unsigned long usel_res4 : 32;
	} unc_perfevtsel;
	struct {
		unsigned long cpl_eq0 : 1;
		unsigned long cpl_neq0 : 1;
		unsigned long jcc : 1;
		unsigned long near_rel_call : 1;
		unsigned long near_ind_call : 1;
		unsigned long near_ret : 1;
		unsigned long near_ind_jmp : 1;
		unsigned long near_rel_jmp : 1;
		unsigned long far_branch : 1;
		unsigned long reserved1 : 23;
		unsigned long reserved2 : 32;
	} lbr_select;
} pfm_nhm_sel_reg_t;

#define PFM_NHM_SEL_INV	    0x1 /* count the cycles below the counter mask */
#define PFM_NHM_SEL_EDGE    0x2 /* count how often the condition begins */
#define PFM_NHM_SEL_ANYTHR  0x4 /* count for both threads of the core */
#define PFM_NHM_SEL_OCC_RST 0x8 /* uncore: reset the occupancy count */

/**
 * typedef pfmlib_nhm_counter_t - the options of one event
 * @cnt_mask: if not 0, count the cycles with at least this many events
 * @flags: PFM_NHM_SEL_*
 */
typedef struct {
	unsigned long cnt_mask;
	unsigned int flags;
} pfmlib_nhm_counter_t;

/* Each of these leaves one kind of branch out of the record. */
#define PFM_NHM_LBR_JCC		  0x4
#define PFM_NHM_LBR_NEAR_REL_CALL 0x8
#define PFM_NHM_LBR_NEAR_IND_CALL 0x10
#define PFM_NHM_LBR_NEAR_RET	  0x20
#define PFM_NHM_LBR_NEAR_IND_JMP  0x40
#define PFM_NHM_LBR_NEAR_REL_JMP  0x80
#define PFM_NHM_LBR_FAR_BRANCH	  0x100
#define PFM_NHM_LBR_ALL		  0x1fc

/**
 * typedef pfmlib_nhm_lbr_t - the last-branch record
 * @lbr_used: not 0 to add PMC30, and PMD31 to PMD63, to the output
 * @lbr_plm: levels to record at, or 0 for the default
 * @lbr_filter: PFM_NHM_LBR_*
 */
typedef struct {
	unsigned int lbr_used;
	unsigned int lbr_plm;
	unsigned int lbr_filter;
} pfmlib_nhm_lbr_t;

/**
 * typedef pfmlib_nhm_pebs_t - precise sampling
 * @pebs_used: not 0 to turn PEBS on for every event that supports it
 * @ld_lat_thres: for the load-latency event, 3 to 65535 cycles
 */
typedef struct {
	unsigned int pebs_used;
	unsigned int ld_lat_thres;
} pfmlib_nhm_pebs_t;

/*
 * A program passes this as the model_in of pfm_dispatch_events(). Element i of
 * the array has the options of event i.
 */
typedef struct {
	pfmlib_nhm_counter_t pfp_nhm_counters[PMU_NHM_NUM_COUNTERS];
	pfmlib_nhm_pebs_t pfp_nhm_pebs;
	pfmlib_nhm_lbr_t pfp_nhm_lbr;
	uint64_t reserved[4];
} pfmlib_nhm_input_param_t;

#ifdef __cplusplus
extern "C" {
#endif

/**
 * pfm_nhm_is_pebs() - tell whether an event supports PEBS
 * @e: the event. If it has unit masks, all of them must support it
 *
 * Return: 1, 0, or a negative PFMLIB_ERR_* code.
 */
int pfm_nhm_is_pebs(pfmlib_event_t *e);

/**
 * pfm_nhm_is_uncore() - tell whether an event belongs to the uncore
 * @e: the event
 *
 * Return: 1, 0, or a negative PFMLIB_ERR_* code.
 */
int pfm_nhm_is_uncore(pfmlib_event_t *e);

/**
 * pfm_nhm_data_src_desc() - describe where a sampled load found its data
 * @val: the data source of a load-latency record, 0 to 15
 * @desc: receives the text, which the caller frees
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_INVAL or _NOMEM.
 */
int pfm_nhm_data_src_desc(unsigned int val, char **desc);

#ifdef __cplusplus
}
#endif

#endif /* PERFMON_PFMLIB_INTEL_NHM_H */
