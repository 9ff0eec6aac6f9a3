// SPDX-License-Identifier: MIT
/* Events that count what an offcore response or the front-end register describes. */
#include "../pmu/numbering.h"
#include "extra.h"
#include "raw.h"
#include "refuse.h"

static const uint8_t offcore_pmcs[] = { PMC_OFFCORE_0, PMC_OFFCORE_1 };

/* Returns the PMC that describes the event with @code, or 0 if none does. */
static unsigned int find_register(const struct pfmlib_units *units,
				  uint64_t code)
{
	for (size_t i = 0; code && i < ARRAY_SIZE(units->offcore); i++)
		if (units->offcore[i] == code)
			return offcore_pmcs[i];
	for (size_t i = 0; code && i < ARRAY_SIZE(units->frontend); i++)
		if (units->frontend[i] == code)
			return PMC_FRONTEND;
	return 0;
}

pfm_err_t pfmlib_prepare_extra(struct pfmlib_hw_event *hw)
{
	const struct pfmlib_units *units = hw->pmu->units;
	unsigned int pmc = find_register(units, hw->selector & SEL_CODE);
	uint64_t value = pfmlib_extra(hw->spec);

	/* A backend may have rules of its own for these registers. */
	if (!pmc || hw->has_extra)
		return PFMLIB_SUCCESS;
	if (!value)
		return pfmlib_refuse(
			hw->spec, PFMLIB_ERR_INVAL,
			pmc == PMC_FRONTEND ?
				"it counts what the front-end register describes, and has no value for that; add the term frontend=N" :
				"it counts what an offcore register describes, and has no value for that; add the term offcore_rsp=N");
	pfmlib_need_shared(hw, pmc, value);
	hw->has_extra = true;
	hw->either_offcore = pmc != PMC_FRONTEND && units->offcore[1];
	return PFMLIB_SUCCESS;
}

static void move_to(struct pfmlib_hw_event *hw, unsigned int n)
{
	hw->selector = (hw->selector & ~SEL_CODE) | hw->pmu->units->offcore[n];
	hw->needs_pmcs &= ~BIT(hw->shared_pmc);
	pfmlib_need_shared(hw, offcore_pmcs[n], hw->shared_value);
}

void pfmlib_plan_offcore(struct pfmlib_request *request)
{
	uint64_t held[ARRAY_SIZE(offcore_pmcs)] = { 0 };

	for (unsigned int i = 0; i < request->count; i++) {
		const struct pfmlib_hw_event *hw = &request->hw_events[i];

		for (size_t n = 0; n < ARRAY_SIZE(held); n++)
			if (hw->shared_pmc == offcore_pmcs[n] &&
			    !hw->either_offcore)
				held[n] = hw->shared_value;
	}
	for (unsigned int i = 0; i < request->count; i++) {
		struct pfmlib_hw_event *hw = &request->hw_events[i];
		unsigned int n = hw->shared_pmc == PMC_OFFCORE_1;

		if (!hw->either_offcore)
			continue;
		if (held[n] != hw->shared_value &&
		    request->pmcs & BIT(offcore_pmcs[!n]) &&
		    (held[!n] == hw->shared_value || (held[n] && !held[!n]))) {
			n = !n;
			move_to(hw, n);
		}
		held[n] = held[n] ?: hw->shared_value;
	}
}
