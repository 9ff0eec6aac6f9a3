// SPDX-License-Identifier: MIT
/* Events that AMD's instruction-based sampling (IBS) samples. */
#include <perfmon/perfmon_v2.h>

#include "../pmu/ibs.h"
#include "../pmu/module.h"
#include "ibs.h"
#include "ibs_terms.h"
#include "pebs.h"
#include "refuse.h"

#define CODE_CYCLES 0x076
#define CODE_OPS    0x0c1

/* From Zen 5 on, the op unit can itself pass over the loads that are too fast. */
#define LATENCY_ENABLE BIT(63)
#define LATENCY_STEPS  GENMASK(62, 59) /* the threshold, less one step */
#define LATENCY_STEP   128
#define LATENCY_MOST   2048

static const char *unit_name(unsigned int pmc)
{
	return pmc == PMC_IBS_OP ? "op" : "fetch";
}

static pfm_err_t check_present(const struct pfmlib_hw_event *hw,
			       unsigned int pmc)
{
	struct pfmlib_text cause = { 0 };

	if (hw->pmu->cpu.vendor != PFMLIB_AMD)
		return pfmlib_refuse(
			hw->spec, PFMLIB_ERR_NOTSUPP,
			"instruction-based sampling (IBS) is AMD's; cycles:p and mem-loads work on Intel too");
	if (pfmlib_has_ibs(&hw->pmu->cpu, pmc))
		return PFMLIB_SUCCESS;
	pfmlib_add_unit_cause(&cause, pmc);
	return pfmlib_refuse(
		hw->spec, PFMLIB_ERR_NOTSUPP,
		"it needs instruction-based sampling (IBS), which this %s does not offer%s",
		hw->pmu->name, cause.s);
}

/* Puts an event on the unit of @pmc, whose control has @bits besides the usual. */
static pfm_err_t take_unit(struct pfmlib_hw_event *hw, unsigned int pmc,
			   uint64_t bits)
{
	bool is_op = pmc == PMC_IBS_OP;

	if (pfmlib_precision(hw->spec) == MAX_PRECISION)
		return pfmlib_refuse(
			hw->spec, PFMLIB_ERR_NOTSUPP,
			":ppp promises that no instruction is favoured, and IBS does not; write :pp");
	bits |= is_op ? PFM_IBS_OP_ENABLE : PFM_IBS_FETCH_ENABLE;
	if (hw->plm & PFM_PLM0)
		bits |= PFM_IBS_KERNEL;
	if (!(hw->plm & PFM_PLM3))
		bits |= PFM_IBS_NO_USER;
	pfmlib_need_shared(hw, pmc, bits);
	hw->counters = BIT(is_op ? PMD_IBS_OP : PMD_IBS_FETCH);
	hw->precision = (uint8_t)pfmlib_precision(hw->spec);
	hw->traits |= PFM_TRAIT_PRECISE | PFM_TRAIT_IBS;
	return PFMLIB_SUCCESS;
}

static pfm_err_t takes_no_latency(const struct pfmlib_hw_event *hw)
{
	return pfmlib_refuse(
		hw->spec, PFMLIB_ERR_FEATCOMB,
		"only mem-loads, mem-ldst and ibs_op// take ldlat=");
}

pfm_err_t pfmlib_prepare_ibs(struct pfmlib_hw_event *hw)
{
	bool has_ops = hw->pmu->cpu.ibs_caps & IBS_CAP_COUNT_OPS;
	bool is_ops = has_ops && hw->selector == CODE_OPS;
	pfm_err_t err = PFMLIB_SUCCESS;

	if (pfmlib_has_ibs(&hw->pmu->cpu, PMC_IBS_OP) &&
	    (is_ops || hw->selector == CODE_CYCLES))
		hw->traits |= PFM_TRAIT_PRECISE;
	if (hw->watched_pmc)
		err = check_present(hw, hw->watched_pmc);
	if (err || !pfmlib_precision(hw->spec))
		return err;

	err = check_present(hw, PMC_IBS_OP);
	if (err)
		return err;
	if (hw->spec->ldlat)
		return takes_no_latency(hw);
	if (!(hw->traits & PFM_TRAIT_PRECISE))
		return pfmlib_refuse(
			hw->spec, PFMLIB_ERR_FEATCOMB,
			"this event cannot be sampled precisely, since IBS follows only cycles%s; sample cycles:p%s or mem-loads, or leave out :p",
			has_ops ? " and ops" : "", has_ops ? ", r00c1:p" : "");
	return take_unit(hw, PMC_IBS_OP, is_ops ? PFM_IBS_OP_COUNT_OPS : 0);
}

static pfm_err_t check_bits(const struct pfmlib_hw_event *hw)
{
	const struct pfm_event_spec *spec = hw->spec;
	uint64_t unknown = spec->raw;

	for (const struct pfmlib_ibs_term *t = pfmlib_ibs_terms; t->bit; t++) {
		if (!(spec->flags & t->unit) || !(spec->raw & t->bit))
			continue;
		if (t->cap & ~hw->pmu->cpu.ibs_caps)
			return pfmlib_refuse(
				spec, PFMLIB_ERR_NOTSUPP,
				"the IBS of this %s has no %s, which came with %s",
				hw->pmu->name, t->name, t->since);
		unknown &= ~t->bit;
	}
	if (unknown)
		return pfmlib_refuse(
			spec, PFMLIB_ERR_INVAL,
			"an event cannot set bits 0x%" PRIx64
			" of an IBS control; a period goes in period=",
			unknown);
	return PFMLIB_SUCCESS;
}

static pfm_err_t check_modifiers(const struct pfmlib_hw_event *hw)
{
	const struct pfm_event_spec *spec = hw->spec;
	unsigned int flags = spec->flags & ~(PRECISION_FLAGS | PFM_EVENT_RAW);

	if ((flags != PFM_EVENT_IBS_OP && flags != PFM_EVENT_IBS_FETCH) ||
	    spec->cnt_mask || spec->reserved)
		return pfmlib_refuse(
			spec, PFMLIB_ERR_INVAL,
			"IBS takes no modifier but u, k, p, pp and ldlat=N");
	if (spec->ldlat > UINT16_MAX)
		return pfmlib_refuse(
			spec, PFMLIB_ERR_INVAL,
			"the latency threshold is %u, and 65535 is the most",
			spec->ldlat);
	return PFMLIB_SUCCESS;
}

/*
 * Returns the bits that keep only the slow loads. The module's filter does that
 * on any processor. For perf's "ibs_op/ldlat=N/" the hardware's is added where perf
 * would use it. On Zen 5 that one needs the filter for L3 misses, and so would hide
 * from mem-loads the slow loads that hit in the L3 cache.
 */
static uint64_t latency_bits(const struct pfmlib_hw_event *hw)
{
	unsigned int cycles = hw->spec->ldlat;
	uint64_t bits = PFM_IBS_OP_LOADS | PFM_IBS_OP_SLOWER_THAN(cycles);

	if (hw->selector & IBS_ACCESSES ||
	    !(hw->pmu->cpu.ibs_caps & IBS_CAP_LATENCY_FILTER) ||
	    cycles < LATENCY_STEP || cycles > LATENCY_MOST)
		return bits;
	if (hw->pmu->model->latency_needs_l3_misses)
		bits |= PFM_IBS_OP_L3_MISSES;
	return bits | LATENCY_ENABLE |
	       FIELD_PREP(LATENCY_STEPS, cycles / LATENCY_STEP - 1);
}

pfm_err_t pfmlib_prepare_ibs_only(struct pfmlib_hw_event *hw)
{
	bool is_op = hw->spec->flags & PFM_EVENT_IBS_OP;
	unsigned int pmc = is_op ? PMC_IBS_OP : PMC_IBS_FETCH;
	pfm_err_t err = check_present(hw, pmc);

	err = err ?: check_modifiers(hw);
	err = err ?: check_bits(hw);
	if (err)
		return err;

	if (is_op && (hw->selector & IBS_ACCESSES) == PFM_IBS_OP_STORES)
		hw->traits |= PFM_TRAIT_ADDRESS | PFM_TRAIT_STORES;
	else if (is_op)
		hw->traits |= PFM_TRAIT_ADDRESS | PFM_TRAIT_LATENCY;
	if (!hw->spec->ldlat)
		return take_unit(hw, pmc, hw->selector);
	if (!(hw->traits & PFM_TRAIT_LATENCY))
		return takes_no_latency(hw);
	return take_unit(hw, pmc, hw->selector | latency_bits(hw));
}

/* Returns the first of @count events that is on the unit of @pmc, or NULL. */
static const struct pfmlib_hw_event *
find_user(const struct pfmlib_hw_event *hw_events, unsigned int count,
	  unsigned int pmc)
{
	for (unsigned int i = 0; i < count; i++)
		if (hw_events[i].shared_pmc == pmc)
			return &hw_events[i];
	return NULL;
}

static pfm_err_t check_alone(const struct pfmlib_request *request,
			     unsigned int i)
{
	const struct pfmlib_hw_event *hw = &request->hw_events[i];
	const struct pfmlib_hw_event *rival =
		find_user(request->hw_events, i, hw->shared_pmc);
	struct pfmlib_text name = { 0 };

	if (!rival)
		return PFMLIB_SUCCESS;
	pfmlib_add_name(&name, rival->spec);
	return pfmlib_refuse(
		hw->spec, PFMLIB_ERR_NOASSIGN,
		"the %s unit of IBS samples one event at a time, and %.128s has it%s",
		unit_name(hw->shared_pmc), name.s,
		hw->selector & IBS_ACCESSES && rival->selector & IBS_ACCESSES ?
			"; mem-ldst samples both loads and stores" :
			"");
}

static pfm_err_t check_watched(const struct pfmlib_request *request,
			       const struct pfmlib_hw_event *hw)
{
	unsigned int pmc = hw->watched_pmc;

	if (request->running_pmcs & BIT(pmc) ||
	    find_user(request->hw_events, request->count, pmc))
		return PFMLIB_SUCCESS;
	return pfmlib_refuse(
		hw->spec, PFMLIB_ERR_NOASSIGN,
		"it counts only while IBS samples, so it must follow %s in the same set",
		pmc == PMC_IBS_OP ? "a sampled cycles:p or ibs_op//" :
				    "a sampled ibs_fetch//");
}

pfm_err_t pfmlib_check_ibs(const struct pfmlib_request *request)
{
	pfm_err_t err = PFMLIB_SUCCESS;

	for (unsigned int i = 0; !err && i < request->count; i++) {
		const struct pfmlib_hw_event *hw = &request->hw_events[i];

		if (hw->traits & PFM_TRAIT_IBS)
			err = check_alone(request, i);
		else if (hw->watched_pmc)
			err = check_watched(request, hw);
	}
	return err;
}
