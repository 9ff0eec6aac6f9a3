/* SPDX-License-Identifier: MIT */
/*
 * The table through which libpfm3 reaches one type of PMU. Programs have no use
 * for it: it is installed because libpfm-3's reference pages describe it.
 */
#ifndef PERFMON_PFMLIB_PRIV_H
#define PERFMON_PFMLIB_PRIV_H

#include <perfmon/pfmlib.h>

/*
 * This flag says that an event's code depends on the counter, which is never so
 * on x86.
 */
#define PFMLIB_MULT_CODE_EVENT 0x1

/*
 * For get_event_code(), this stands for any counter that can count the event.
 */
#define PFMLIB_CNT_FIRST (-1)

/**
 * typedef pfm_pmu_support_t - one type of PMU
 * @pmu_name: its name
 * @pmu_type: PFMLIB_*_PMU
 * @pme_count: the number of events; @pmu_init sets this and the next three
 * @pmd_count: the number of PMDs
 * @pmc_count: the number of PMCs
 * @num_cnt: the number of PMDs that are counters
 * @flags: PFMLIB_MULT_CODE_EVENT
 * @get_event_code: an event's code on a counter
 * @get_event_mask_code: a unit mask's code
 * @get_event_name: an event's name
 * @get_event_mask_name: a unit mask's name
 * @get_event_counters: the PMDs that can count an event
 * @get_num_event_masks: how many unit masks an event has
 * @dispatch_events: pfm_dispatch_events(), after the checks that all PMUs share
 * @pmu_detect: PFMLIB_SUCCESS if the processor has this PMU
 * @pmu_init: describe it; called once, after @pmu_detect succeeded
 * @get_impl_pmcs: the PMCs that exist
 * @get_impl_pmds: the PMDs that exist
 * @get_impl_counters: the PMDs that are counters
 * @get_hw_counter_width: the bits of a counter that software can write
 * @get_event_desc: a copy of an event's description
 * @get_event_mask_desc: a copy of a unit mask's description
 * @get_cycle_event: the event that counts cycles
 * @get_inst_retired_event: the event that counts instructions
 * @has_umask_default: whether an event may go without a unit mask; if this is
 *	NULL, none may
 *
 * The caller has checked every pointer and index.
 */
typedef struct {
	char *pmu_name;
	int pmu_type;
	unsigned int pme_count;
	unsigned int pmd_count;
	unsigned int pmc_count;
	unsigned int num_cnt;
	unsigned int flags;
	int (*get_event_code)(unsigned int event, unsigned int counter,
			      int *code);
	int (*get_event_mask_code)(unsigned int event, unsigned int mask,
				   unsigned int *code);
	char *(*get_event_name)(unsigned int event);
	char *(*get_event_mask_name)(unsigned int event, unsigned int mask);
	void (*get_event_counters)(unsigned int event, pfmlib_regmask_t *pmds);
	unsigned int (*get_num_event_masks)(unsigned int event);
	int (*dispatch_events)(pfmlib_input_param_t *in, void *model_in,
			       pfmlib_output_param_t *out, void *model_out);
	int (*pmu_detect)(void);
	int (*pmu_init)(void);
	void (*get_impl_pmcs)(pfmlib_regmask_t *pmcs);
	void (*get_impl_pmds)(pfmlib_regmask_t *pmds);
	void (*get_impl_counters)(pfmlib_regmask_t *pmds);
	void (*get_hw_counter_width)(unsigned int *bits);
	int (*get_event_desc)(unsigned int event, char **text);
	int (*get_event_mask_desc)(unsigned int event, unsigned int mask,
				   char **text);
	int (*get_cycle_event)(pfmlib_event_t *e);
	int (*get_inst_retired_event)(pfmlib_event_t *e);
	int (*has_umask_default)(unsigned int event);
} pfm_pmu_support_t;

#endif /* PERFMON_PFMLIB_PRIV_H */
