// SPDX-License-Identifier: MIT
/* The top-down counters, which say where the pipeline's slots have gone. */
#include "../pmu/numbering.h"
#include "refuse.h"
#include "topdown.h"

void pfmlib_prepare_topdown(struct pfmlib_hw_event *hw)
{
	for (unsigned int n = 0; n < hw->pmu->units->nr_topdown; n++) {
		if (hw->selector != CODE_TOPDOWN(n))
			continue;
		hw->counters = hw->pmu->topdown & BIT(PMD_TOPDOWN(n));
		hw->needs_pmcs |= BIT(PMC_TOPDOWN);
	}
}

pfm_err_t pfmlib_check_topdown(const struct pfmlib_request *request)
{
	const struct pfmlib_hw_event *part = NULL;

	for (unsigned int i = 0; !part && i < request->count; i++)
		if (request->hw_events[i].needs_pmcs & BIT(PMC_TOPDOWN))
			part = &request->hw_events[i];

	for (unsigned int i = 0; part && i < request->count; i++) {
		const struct pfmlib_hw_event *hw = &request->hw_events[i];

		if (!(hw->counters & (BIT(PMD_SLOTS) | hw->pmu->topdown)))
			continue;
		if (hw->plm != part->plm)
			return pfmlib_refuse(
				hw->spec, PFMLIB_ERR_NOASSIGN,
				"the slots and their top-down parts come from one counter, so they must count in the same modes");
		if (hw->precision)
			return pfmlib_refuse(
				hw->spec, PFMLIB_ERR_NOASSIGN,
				"the slots cannot be sampled while their top-down parts are counted");
	}
	return PFMLIB_SUCCESS;
}
