/* SPDX-License-Identifier: MIT */
/*
 * The operations of pfm_pmu_support_t that are the same for every backend,
 * because they come from the event table and from pfmlib_pmu.
 */
#ifndef PFMLIB_SUPPORT_H
#define PFMLIB_SUPPORT_H

#include "../pmu/table.h"

#pragma GCC visibility push(hidden)

/* <perfmon/pfmlib_priv.h> describes each of these operations. */
int pfmlib_event_code(unsigned int event, unsigned int counter, int *code);
int pfmlib_mask_code(unsigned int event, unsigned int mask, unsigned int *code);
void pfmlib_event_counters(unsigned int event, pfmlib_regmask_t *pmds);
void pfmlib_impl_pmcs(pfmlib_regmask_t *pmcs);
void pfmlib_impl_pmds(pfmlib_regmask_t *pmds);
void pfmlib_impl_counters(pfmlib_regmask_t *pmds);
void pfmlib_counter_width(unsigned int *bits);
int pfmlib_event_desc(unsigned int event, char **text);
int pfmlib_mask_desc(unsigned int event, unsigned int mask, char **text);
int pfmlib_cycle_event(pfmlib_event_t *e);
int pfmlib_instruction_event(pfmlib_event_t *e);
int pfmlib_has_default(unsigned int event);

/**
 * pfmlib_nr_branch_pmds() - count the PMDs of the branch stack, as it was designed
 */
unsigned int pfmlib_nr_branch_pmds(void);

/**
 * pfmlib_copy_text() - copy a description, for the program to free
 * @text: the description
 * @copy: receives the copy
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOMEM.
 */
int pfmlib_copy_text(const char *text, char **copy);

#pragma GCC visibility pop

/* Every backend's pfm_pmu_support_t starts from these initialisers. */
#define PFMLIB_TABLE_OPERATIONS                                               \
	.get_event_code = pfmlib_event_code,                                  \
	.get_event_mask_code = pfmlib_mask_code,                              \
	.get_event_name = pfmlib_event_name,                                  \
	.get_event_mask_name = pfmlib_mask_name,                              \
	.get_event_counters = pfmlib_event_counters,                          \
	.get_num_event_masks = pfmlib_nr_masks,                               \
	.get_impl_pmcs = pfmlib_impl_pmcs, .get_impl_pmds = pfmlib_impl_pmds, \
	.get_impl_counters = pfmlib_impl_counters,                            \
	.get_hw_counter_width = pfmlib_counter_width,                         \
	.get_event_desc = pfmlib_event_desc,                                  \
	.get_event_mask_desc = pfmlib_mask_desc,                              \
	.get_cycle_event = pfmlib_cycle_event,                                \
	.get_inst_retired_event = pfmlib_instruction_event

#endif /* PFMLIB_SUPPORT_H */
