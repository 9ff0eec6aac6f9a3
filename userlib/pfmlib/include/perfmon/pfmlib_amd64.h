/* SPDX-License-Identifier: MIT */
/*
 * Options for AMD processors, from K7 to Zen.
 */
#ifndef PERFMON_PFMLIB_AMD64_H
#define PERFMON_PFMLIB_AMD64_H

#include <perfmon/pfmlib.h>

/* Only this many events of a call can be given options. */
#define PMU_AMD64_MAX_COUNTERS 6

/* These are the layouts of an event selector and of a counter. */
typedef union {
	uint64_t val;
	struct {
		uint64_t sel_event_mask : 8;
		uint64_t sel_unit_mask : 8;
		uint64_t sel_usr : 1;
		uint64_t sel_os : 1;
		uint64_t sel_edge : 1;
		uint64_t sel_pc : 1;
		uint64_t sel_int : 1;
		uint64_t sel_res1 : 1;
		uint64_t sel_en : 1;
		uint64_t sel_inv : 1;
		uint64_t sel_cnt_mask : 8;
		uint64_t sel_event_mask2 : 4;
		uint64_t sel_res2 : 4;
		uint64_t sel_guest : 1;
		uint64_t sel_host : 1;
		uint64_t sel_res3 : 22;
	} perfsel;
} pfm_amd64_sel_reg_t;

typedef union {
	uint64_t val;
	struct {
		uint64_t ctr_count : 48;
		uint64_t ctr_res1 : 16;
	} perfctr;
} pfm_amd64_ctr_reg_t;

#define PFM_AMD64_SEL_INV   0x1 /* count the cycles below the counter mask */
#define PFM_AMD64_SEL_EDGE  0x2 /* count how often the condition begins */
#define PFM_AMD64_SEL_GUEST 0x4 /* count only in guests */
#define PFM_AMD64_SEL_HOST  0x8 /* count only in the host */

/**
 * typedef pfmlib_amd64_counter_t - the options of one event
 * @cnt_mask: if not 0, count the cycles with at least this many events
 * @flags: PFM_AMD64_SEL_*
 */
typedef struct {
	uint32_t cnt_mask;
	uint32_t flags;
} pfmlib_amd64_counter_t;

/*
 * These flags turn on the two units of instruction-based sampling (IBS). With
 * one of them, the input of pfm_dispatch_events() may be NULL.
 */
#define PFMLIB_AMD64_USE_IBSFETCH 0x1
#define PFMLIB_AMD64_USE_IBSOP	  0x2

#define IBS_OPTIONS_RANDEN 0x1 /* fetches: vary the period by up to 15 */
#define IBS_OPTIONS_UOPS   0x1 /* ops: count ops, and not cycles */

/**
 * typedef ibs_param_t - the options of one IBS unit
 * @maxcnt: the period, which is rounded down to a multiple of 16
 * @options: IBS_OPTIONS_*
 */
typedef struct {
	unsigned int maxcnt;
	unsigned int options;
} ibs_param_t;

/*
 * A program passes this as the model_in of pfm_dispatch_events(). Element i of
 * the array has the options of event i.
 */
typedef struct {
	pfmlib_amd64_counter_t pfp_amd64_counters[PMU_AMD64_MAX_COUNTERS];
	uint32_t flags;
	uint32_t reserved1;
	ibs_param_t ibsfetch;
	ibs_param_t ibsop;
	uint64_t reserved2;
} pfmlib_amd64_input_param_t;

/*
 * This is the model_out, which only IBS needs. Each unit that is used gets the
 * index of its control in pfp_pmcs, which is also that of its counter in pfp_pmds.
 */
typedef struct {
	uint32_t ibsfetch_base;
	uint32_t ibsop_base;
	uint64_t reserved[7];
} pfmlib_amd64_output_param_t;

/* The rest are the layouts of the IBS registers. */
typedef union {
	uint64_t val;
	struct {
		uint64_t ibsfetchmaxcnt : 16;
		uint64_t ibsfetchcnt : 16;
		uint64_t ibsfetchlat : 16;
		uint64_t ibsfetchen : 1;
		uint64_t ibsfetchval : 1;
		uint64_t ibsfetchcomp : 1;
		uint64_t ibsicmiss : 1;
		uint64_t ibsphyaddrvalid : 1;
		uint64_t ibsl1tlbpgsz : 2;
		uint64_t ibsl1tlbmiss : 1;
		uint64_t ibsl2tlbmiss : 1;
		uint64_t ibsranden : 1;
		uint64_t reserved : 6;
	} reg;
} ibsfetchctl_t;

typedef union {
	uint64_t val;
	struct {
		uint64_t ibsopmaxcnt : 16;
		uint64_t reserved1 : 1;
		uint64_t ibsopen : 1;
		uint64_t ibsopval : 1;
		uint64_t ibsopcntl : 1;
		uint64_t reserved2 : 44;
	} reg;
} ibsopctl_t;

typedef union {
	uint64_t val;
	struct {
		uint64_t ibscomptoretctr : 16;
		uint64_t ibstagtoretctr : 16;
		uint64_t ibsopbrnresync : 1;
		uint64_t ibsopmispreturn : 1;
		uint64_t ibsopreturn : 1;
		uint64_t ibsopbrntaken : 1;
		uint64_t ibsopbrnmisp : 1;
		uint64_t ibsopbrnret : 1;
		uint64_t reserved : 26;
	} reg;
} ibsopdata_t;

typedef union {
	uint64_t val;
	struct {
		uint64_t nbibsreqsrc : 3;
		uint64_t reserved1 : 1;
		uint64_t nbibsreqdstproc : 1;
		uint64_t nbibsreqcachehitst : 1;
		uint64_t reserved2 : 58;
	} reg;
} ibsopdata2_t;

typedef union {
	uint64_t val;
	struct {
		uint64_t ibsldop : 1;
		uint64_t ibsstop : 1;
		uint64_t ibsdcl1tlbmiss : 1;
		uint64_t ibsdcl2tlbmiss : 1;
		uint64_t ibsdcl1tlbhit2m : 1;
		uint64_t ibsdcl1tlbhit1g : 1;
		uint64_t ibsdcl2tlbhit2m : 1;
		uint64_t ibsdcmiss : 1;
		uint64_t ibsdcmissacc : 1;
		uint64_t ibsdcldbnkcon : 1;
		uint64_t ibsdcstbnkcon : 1;
		uint64_t ibsdcsttoldfwd : 1;
		uint64_t ibsdcsttoldcan : 1;
		uint64_t ibsdcucmemacc : 1;
		uint64_t ibsdcwcmemacc : 1;
		uint64_t ibsdclockedop : 1;
		uint64_t ibsdcmabhit : 1;
		uint64_t ibsdclinaddrvalid : 1;
		uint64_t ibsdcphyaddrvalid : 1;
		uint64_t reserved1 : 13;
		uint64_t ibsdcmisslat : 16;
		uint64_t reserved2 : 16;
	} reg;
} ibsopdata3_t;

#endif /* PERFMON_PFMLIB_AMD64_H */
