// SPDX-License-Identifier: MIT
/* The operations of pfm_pmu_support_t that come straight from the tables. */
#include <string.h>

#include "../base/bits.h"
#include "../base/report.h"
#include "../encoder/alias.h"
#include "../encoder/prepare.h"
#include "../encoder/request.h"
#include "../pmu/backend.h"
#include "../pmu/generated.h"
#include "../pmu/module.h"
#include "../pmu/numbering.h"
#include "../pmu/pmu.h"
#include "../pmu/table.h"
#include "support.h"

static void to_regmask(uint64_t set, pfmlib_regmask_t *mask)
{
	memset(mask, 0, sizeof(*mask));
	for (; set; set &= set - 1)
		pfm_regmask_set(mask, pfmlib_lowest(set));
}

static uint64_t all_counters(void)
{
	return pfmlib_pmu.general | pfmlib_pmu.fixed | pfmlib_pmu.uncore;
}

int pfmlib_event_code(unsigned int event, unsigned int counter, int *code)
{
	if (counter != (unsigned int)PFMLIB_CNT_FIRST &&
	    (counter >= NR_REGISTERS || !(all_counters() & BIT(counter))))
		return pfmlib_fail(PFMLIB_ERR_INVAL, "PMD%u is not a counter",
				   counter);
	*code = (int)pfmlib_entry(event)->code;
	return PFMLIB_SUCCESS;
}

int pfmlib_mask_code(unsigned int event, unsigned int mask, unsigned int *code)
{
	*code = pfmlib_mask(event, mask)->code;
	return PFMLIB_SUCCESS;
}

int pfmlib_has_default(unsigned int event)
{
	return pfmlib_entry(event)->defaults != 0;
}

/* A fixed counter that is only a last resort is left out, as in libpfm-3. */
static uint64_t usual_counters(struct pfm_event_spec *spec)
{
	struct pfmlib_hw_event hw;

	if (pfmlib_add_defaults(&spec->event) ||
	    pfmlib_prepare(spec, PLM_BOTH, &hw))
		return 0;
	if (hw.counters & pfmlib_pmu.general)
		return (hw.counters & pfmlib_pmu.general) | hw.preferred;
	return hw.counters;
}

/*
 * Finds the counters that can count the event with at least one of its masks.
 */
void pfmlib_event_counters(unsigned int event, pfmlib_regmask_t *pmds)
{
	struct pfm_event_spec spec = { .event.event = event };
	bool was_quiet = pfmlib_set_quiet(true);
	uint64_t counters = usual_counters(&spec);

	for (unsigned int i = 0; i < pfmlib_nr_masks(event); i++) {
		spec.event.unit_masks[0] = i;
		spec.event.num_masks = 1;
		counters |= usual_counters(&spec);
	}
	pfmlib_set_quiet(was_quiet);
	to_regmask(counters & ~pfmlib_taken_counters(), pmds);
}

void pfmlib_impl_pmcs(pfmlib_regmask_t *pmcs)
{
	to_regmask(pfmlib_pmu.pmcs, pmcs);
}

unsigned int pfmlib_nr_branch_pmds(void)
{
	const struct pfmlib_lbr *lbr = pfmlib_pmu.units->lbr;

	return lbr && lbr->depth ? 1 + (2 + lbr->has_info) * lbr->depth : 0;
}

void pfmlib_impl_pmds(pfmlib_regmask_t *pmds)
{
	const struct pfmlib_lbr *lbr = pfmlib_pmu.units->lbr;

	to_regmask(pfmlib_pmu.pmds, pmds);
	for (unsigned int n = 0; lbr && n < lbr->depth; n++) {
		pfm_regmask_set(pmds, PMD_LBR_TOP);
		pfm_regmask_set(pmds, PMD_LBR_FROM(n));
		pfm_regmask_set(pmds, PMD_LBR_TO(n));
		if (lbr->has_info)
			pfm_regmask_set(pmds, PMD_LBR_INFO(n));
	}
}

void pfmlib_impl_counters(pfmlib_regmask_t *pmds)
{
	to_regmask(all_counters() & ~pfmlib_taken_counters(), pmds);
}

void pfmlib_counter_width(unsigned int *bits)
{
	*bits = pfmlib_pmu.width;
}

int pfmlib_copy_text(const char *text, char **copy)
{
	*copy = strdup(text);
	if (!*copy)
		return pfmlib_fail(PFMLIB_ERR_NOMEM,
				   "no memory for a description");
	return PFMLIB_SUCCESS;
}

int pfmlib_event_desc(unsigned int event, char **text)
{
	return pfmlib_copy_text(pfmlib_strings + pfmlib_entry(event)->desc,
				text);
}

int pfmlib_mask_desc(unsigned int event, unsigned int mask, char **text)
{
	return pfmlib_copy_text(pfmlib_strings + pfmlib_mask(event, mask)->desc,
				text);
}

static int named_alias(enum pfmlib_alias_id id, pfmlib_event_t *e)
{
	struct pfm_event_spec spec = { 0 };
	pfm_err_t err = pfmlib_alias_event(id, &spec);

	if (!err)
		*e = spec.event;
	return err;
}

int pfmlib_cycle_event(pfmlib_event_t *e)
{
	return named_alias(ALIAS_CYCLES, e);
}

int pfmlib_instruction_event(pfmlib_event_t *e)
{
	return named_alias(ALIAS_INSTRUCTIONS, e);
}
