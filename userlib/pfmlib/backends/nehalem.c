// SPDX-License-Identifier: MIT
/* Nehalem and Westmere, with PEBS, load latency, offcore, LBR and the uncore. */
#include <perfmon/pfmlib_intel_nhm.h>

#include "../base/bits.h"
#include "../encoder/emit.h"
#include "../encoder/raw.h"
#include "../encoder/refuse.h"
#include "../encoder/request.h"
#include "../pmu/backend.h"
#include "../pmu/cpu.h"
#include "../pmu/generated.h"
#include "../pmu/numbering.h"
#include "../pmu/pmu.h"
#include "../pmu/table.h"
#include "../pmu/x86.h"
#include "backends.h"
#include "generic.h"
#include "intel.h"
#include "options.h"
#include "support.h"

#define NR_GENERAL 4
#define NR_FIXED   3

#define MSR_OFFCORE_0		 0x1a6
#define MSR_OFFCORE_1		 0x1a7
#define MSR_LBR_SELECT		 0x1c8
#define MSR_LBR_TOP		 0x1c9
#define MSR_UNCORE_FIXED_COUNTER 0x394
#define MSR_UNCORE_FIXED_CONTROL 0x395
#define MSR_UNCORE_COUNTER	 0x3b0
#define MSR_UNCORE_SELECTOR	 0x3c0
#define MSR_PEBS		 0x3f1
#define MSR_LATENCY		 0x3f6
#define MSR_LBR_FROM		 0x680
#define MSR_LBR_TO		 0x6c0

#define PEBS_ENABLE(n)	       BIT(n)
#define PEBS_LATENCY(n)	       BIT(32 + (n))
#define OFFCORE_REQUESTS       GENMASK(7, 0)
#define OFFCORE_RESPONSES      GENMASK(15, 8)
#define LBR_NO_KERNEL	       BIT(0)
#define LBR_NO_USER	       BIT(1)
#define UNCORE_FIXED_ENABLE    BIT(0)
#define UNCORE_FIXED_INTERRUPT BIT(2)

#define CODE_CYCLES	    0x003c
#define CODE_INSTRUCTIONS   0x00c0
#define CODE_LOAD_LATENCY   0x100b
#define CODE_OFFCORE_0	    0x01b7
#define CODE_OFFCORE_1	    0x01bb
#define CODE_UNCORE_CLOCK   0x00ff /* libpfm4's name for the fixed counter */
#define EVENT_BRANCH_MISSES 0xc5

/*
 * On a processor with erratum AAJ80, CPUID sets this bit to say that the event
 * for mispredicted branches does not work.
 */
#define MISSING_BRANCH_MISSES BIT(6)

/*
 * PEBS cannot sample the cycle event. This selector counts the cycles in which
 * fewer than 16 instructions retire, which is every cycle, and PEBS can sample
 * it.
 */
#define PRECISE_CYCLES \
	(CODE_INSTRUCTIONS | SEL_INVERT | FIELD_PREP(SEL_CNT_MASK, 16))

/*
 * Where Intel, Linux and libpfm4 disagree on an event's counters, these tables
 * follow the strictest. The exceptions are load latency and offcore. Only Intel
 * ties those to one counter, and here they may use any.
 */
static const struct pfmlib_constraint nehalem_constraints[] = {
	{ EVENTS(0x40, 0x43), .counters = ON(0, 1) },
	{ EVENT(0x48), .counters = ON(0, 1) },
	{ EVENT(0x4c), .counters = ON(0, 1) },
	{ EVENT(0x4e), .counters = ON(0, 1) },
	{ EVENTS(0x51, 0x53), .counters = ON(0, 1) },
	{ EVENT(0x63), .counters = ON(0, 1) },
	{},
};

static const struct pfmlib_constraint westmere_constraints[] = {
	{ EVENT(0x4c), .counters = ON(0, 1) },
	{ EVENT(0x4e), .counters = ON(0, 1) },
	{ EVENTS(0x51, 0x52), .counters = ON(0, 1) },
	{ EVENT(0x60), .counters = ONLY(0) },
	{ EVENT(0x63), .counters = ON(0, 1) },
	{ EVENT(0xb3), .counters = ONLY(0) },
	{},
};

#define SHAPE \
	.family = 6, .version = 3, .general = NR_GENERAL, .fixed = NR_FIXED
#define NEHALEM                                    \
	SHAPE, .constraints = nehalem_constraints, \
	       .generic = &pfmlib_generic_nehalem
#define WESTMERE                                    \
	SHAPE, .constraints = westmere_constraints, \
	       .generic = &pfmlib_generic_westmere

/* The EX parts have another kind of uncore. */
static const struct pfmlib_model nehalem_models[] = {
	{ .table = "nhm",
	  .uncore = "nhm_unc",
	  NEHALEM,
	  .models = { 26, 30, 31 } },
	{ .table = "nhm_ex", NEHALEM, .models = { 46 } },
	{},
};

static const struct pfmlib_model westmere_models[] = {
	{ .table = "wsm", .uncore = "wsm_unc", WESTMERE, .models = { 37 } },
	{ .table = "wsm_dp", .uncore = "wsm_unc", WESTMERE, .models = { 44 } },
	{ .table = "wsm_dp", WESTMERE, .models = { 47 } },
	{},
};

static const struct pfmlib_alias aliases[] = {
	{ ALIAS_CYCLES, "UNHALTED_CORE_CYCLES" },
	{ ALIAS_INSTRUCTIONS, "INSTRUCTION_RETIRED" },
	{ ALIAS_REF_CYCLES, "UNHALTED_REFERENCE_CYCLES" },
	{ ALIAS_BRANCHES, "BRANCH_INSTRUCTIONS_RETIRED" },
	{ ALIAS_BRANCH_MISSES, "MISPREDICTED_BRANCH_RETIRED" },
	{ ALIAS_BRANCH_MISSES, "BR_MISP_EXEC:ANY" },
	{ ALIAS_CACHE_REFERENCES, "LLC_REFERENCES" },
	{ ALIAS_CACHE_MISSES, "LLC_MISSES" },
	{ ALIAS_MEM_LOADS, "MEM_INST_RETIRED:LATENCY_ABOVE_THRESHOLD" },
	{},
};

static int init(void)
{
	struct pfmlib_pmu *pmu = &pfmlib_pmu;

	pfmlib_intel_init();
	pfmlib_intel_limit(NR_GENERAL, NR_FIXED);
	pmu->cnt_mask_lifts_exclusion = true;
	pmu->branch_pmcs = BIT(PMC_LBR_SELECT);
	pmu->branch_pmds =
		GENMASK(PMD_LBR_FIRST + 2 * LBR_DEPTH - 1, PMD_LBR_TOP);
	pmu->pmcs = BIT(PMC_PEBS) | BIT(PMC_LATENCY) | BIT(PMC_OFFCORE_0) |
		    pmu->branch_pmcs;
	pmu->pmds = pmu->branch_pmds;
	if (pmu->backend == &pfmlib_westmere)
		pmu->pmcs |= BIT(PMC_OFFCORE_1);
	if (pmu->uncore_table) {
		pmu->uncore = GENMASK(PMD_UNCORE_LAST, PMD_UNCORE_FIXED);
		pmu->pmcs |= BIT(PMC_UNCORE_MATCH);
	}
	return PFMLIB_SUCCESS;
}

static bool is_pebs(const pfmlib_event_t *e)
{
	return !pfmlib_is_uncore(e->event) &&
	       (pfmlib_is_precise(e) ||
		pfmlib_table_selector(e) == CODE_INSTRUCTIONS);
}

/* Tells whether the table has a precise event with this code, by any name. */
static bool is_pebs_code(uint64_t code)
{
	for (unsigned int i = 0; i < pfmlib_pmu.table->nr_entries; i++) {
		const struct pfmlib_entry *entry = pfmlib_entry(i);

		if ((entry->code ^ code) & SEL_EVENT)
			continue;
		if (entry->precise && entry->selector == code)
			return true;
		for (unsigned int j = 0; j < entry->nr_masks; j++)
			if (pfmlib_mask(i, j)->precise &&
			    pfmlib_mask(i, j)->selector == code)
				return true;
	}
	return code == CODE_INSTRUCTIONS;
}

static bool is_load_latency(uint64_t selector)
{
	return (selector & (SEL_EVENT | CODE_LOAD_LATENCY)) ==
	       CODE_LOAD_LATENCY;
}

static void need_shared(struct pfmlib_hw_event *hw, unsigned int pmc,
			uint64_t value)
{
	hw->needs_pmcs |= BIT(pmc);
	hw->shared_pmc = pmc;
	hw->shared_value = value;
}

static pfm_err_t prepare_latency(struct pfmlib_hw_event *hw)
{
	const struct pfm_event_spec *spec = hw->spec;

	if (!(hw->traits & PFM_TRAIT_LATENCY))
		return pfmlib_refuse(
			spec, PFMLIB_ERR_FEATCOMB,
			"only MEM_INST_RETIRED:LATENCY_ABOVE_THRESHOLD takes ldlat=");
	if (spec->ldlat < MIN_LATENCY || spec->ldlat > UINT16_MAX)
		return pfmlib_refuse(
			spec, PFMLIB_ERR_INVAL,
			"the latency threshold is %u, and must be from 3 to 65535",
			spec->ldlat);
	if (hw->selector & (SEL_CNT_MASK | SEL_INVERT))
		return pfmlib_refuse(
			spec, PFMLIB_ERR_FEATCOMB,
			"load latency is undefined with a counter mask or inversion");
	need_shared(hw, PMC_LATENCY, spec->ldlat);
	return PFMLIB_SUCCESS;
}

static pfm_err_t prepare_pebs(struct pfmlib_hw_event *hw)
{
	const struct pfm_event_spec *spec = hw->spec;
	uint64_t code = hw->selector & SEL_CODE;

	if (hw->selector == CODE_CYCLES || is_pebs_code(code) ||
	    (!(spec->flags & PFM_EVENT_RAW) && is_pebs(&spec->event)))
		hw->traits |= PFM_TRAIT_PRECISE;
	if (is_load_latency(code))
		hw->traits |= PFM_TRAIT_LATENCY;
	if (!(spec->flags & PFM_EVENT_PRECISE) && !spec->ldlat)
		return PFMLIB_SUCCESS;

	if (!(hw->traits & PFM_TRAIT_PRECISE) && !spec->ldlat)
		return pfmlib_refuse(spec, PFMLIB_ERR_FEATCOMB,
				     "this event cannot be sampled precisely");
	if (hw->selector == CODE_CYCLES)
		hw->selector = PRECISE_CYCLES;
	hw->precise = true;
	hw->needs_pmcs |= BIT(PMC_PEBS);
	hw->counters &= pfmlib_pmu.general;
	hw->preferred = 0;
	return spec->ldlat ? prepare_latency(hw) : PFMLIB_SUCCESS;
}

/* The unit masks of an offcore event go to a register of their own. */
static pfm_err_t prepare_offcore(struct pfmlib_hw_event *hw, unsigned int pmc)
{
	const pfmlib_event_t *e = &hw->spec->event;
	uint64_t value = pfmlib_extra(hw->spec);

	if (hw->spec->flags & PFM_EVENT_RAW && !value)
		return pfmlib_refuse(
			hw->spec, PFMLIB_ERR_INVAL,
			"a raw code cannot fill the offcore register; add offcore=N, or name the event, OFFCORE_RESPONSE_%d",
			pmc == PMC_OFFCORE_1);
	if (value & ~(OFFCORE_REQUESTS | OFFCORE_RESPONSES))
		return pfmlib_refuse(hw->spec, PFMLIB_ERR_INVAL,
				     "the offcore register has only 16 bits");
	for (unsigned int i = 0; i < e->num_masks; i++)
		value |= pfmlib_mask(e->event, e->unit_masks[i])->code;
	if (!(value & OFFCORE_REQUESTS) || !(value & OFFCORE_RESPONSES))
		return pfmlib_refuse(
			hw->spec, PFMLIB_ERR_INVAL,
			"it needs unit masks for both a request and a response");
	need_shared(hw, pmc, value);
	hw->has_extra = true;
	return PFMLIB_SUCCESS;
}

static pfm_err_t prepare_uncore(struct pfmlib_hw_event *hw)
{
	const struct pfm_event_spec *spec = hw->spec;

	if (spec->event.plm && spec->event.plm != PLM_BOTH)
		return pfmlib_refuse(
			spec, PFMLIB_ERR_FEATCOMB,
			"the uncore cannot tell user mode from kernel mode");
	if (spec->flags & PFM_EVENT_PRECISE || spec->ldlat)
		return pfmlib_refuse(spec, PFMLIB_ERR_FEATCOMB,
				     "the uncore has no precise sampling");

	if ((hw->selector & SEL_CODE) != CODE_UNCORE_CLOCK)
		hw->counters = GENMASK(PMD_UNCORE_LAST, PMD_UNCORE_FIRST);
	else if (hw->selector == CODE_UNCORE_CLOCK)
		hw->counters = BIT(PMD_UNCORE_FIXED);
	else
		return pfmlib_refuse(
			spec, PFMLIB_ERR_FEATCOMB,
			"only a fixed counter counts it, and that has no modifiers");
	return PFMLIB_SUCCESS;
}

static pfm_err_t prepare(struct pfmlib_hw_event *hw)
{
	uint64_t code = hw->selector & SEL_CODE;
	pfm_err_t err;

	if (hw->traits & PFM_TRAIT_UNCORE)
		return prepare_uncore(hw);
	if ((code & SEL_EVENT) == EVENT_BRANCH_MISSES &&
	    pfmlib_pmu.cpu.missing & MISSING_BRANCH_MISSES)
		return pfmlib_refuse(
			hw->spec, PFMLIB_ERR_NOTSUPP,
			"this processor miscounts it (erratum AAJ80); use BR_MISP_EXEC");

	err = pfmlib_intel_prepare(hw) ?: prepare_pebs(hw);
	if (!err && code == CODE_OFFCORE_0)
		err = prepare_offcore(hw, PMC_OFFCORE_0);
	if (!err && code == CODE_OFFCORE_1 &&
	    pfmlib_pmu.pmcs & BIT(PMC_OFFCORE_1))
		err = prepare_offcore(hw, PMC_OFFCORE_1);
	return err;
}

static void emit_uncore(const struct pfmlib_request *request,
			pfmlib_output_param_t *out)
{
	for (unsigned int i = 0; i < request->count; i++) {
		if (request->hw_events[i].pmd != PMD_UNCORE_FIXED)
			continue;
		pfmlib_add_pmc(out, PMD_UNCORE_FIXED, MSR_UNCORE_FIXED_CONTROL,
			       UNCORE_FIXED_ENABLE | UNCORE_FIXED_INTERRUPT);
		pfmlib_set_reg(&out->pfp_pmds[i], PMD_UNCORE_FIXED,
			       MSR_UNCORE_FIXED_COUNTER);
	}
	for (unsigned int i = 0; i < request->count; i++) {
		const struct pfmlib_hw_event *hw = &request->hw_events[i];
		unsigned int n = hw->pmd - PMD_UNCORE_FIRST;

		if (hw->pmd < PMD_UNCORE_FIRST)
			continue;
		pfmlib_add_pmc(out, hw->pmd, MSR_UNCORE_SELECTOR + n,
			       hw->selector | SEL_INTERRUPT | SEL_ENABLE);
		pfmlib_set_reg(&out->pfp_pmds[i], hw->pmd,
			       MSR_UNCORE_COUNTER + n);
	}
}

static void emit_pebs(const struct pfmlib_request *request,
		      pfmlib_output_param_t *out)
{
	uint64_t value = 0;

	for (unsigned int i = 0; i < request->count; i++) {
		const struct pfmlib_hw_event *hw = &request->hw_events[i];

		if (hw->precise)
			value |= PEBS_ENABLE(hw->pmd);
		if (hw->shared_pmc == PMC_LATENCY)
			value |= PEBS_LATENCY(hw->pmd);
	}
	if (value)
		pfmlib_add_pmc(out, PMC_PEBS, MSR_PEBS, value);
}

static void emit_shared(const struct pfmlib_request *request,
			pfmlib_output_param_t *out, unsigned int pmc,
			uint32_t msr)
{
	for (unsigned int i = 0; i < request->count; i++) {
		if (request->hw_events[i].shared_pmc == pmc) {
			pfmlib_add_pmc(out, pmc, msr,
				       request->hw_events[i].shared_value);
			return;
		}
	}
}

static void emit_branches(const struct pfmlib_request *request,
			  pfmlib_output_param_t *out)
{
	pfmlib_reg_t *pmd = &out->pfp_pmds[out->pfp_pmd_count];
	uint64_t suppress = request->branch_filter;

	if (!(request->branch_plm & PFM_PLM0))
		suppress |= LBR_NO_KERNEL;
	if (!(request->branch_plm & PFM_PLM3))
		suppress |= LBR_NO_USER;
	pfmlib_add_pmc(out, PMC_LBR_SELECT, MSR_LBR_SELECT, suppress);

	pfmlib_set_reg(pmd++, PMD_LBR_TOP, MSR_LBR_TOP);
	for (unsigned int n = 0; n < LBR_DEPTH; n++) {
		pfmlib_set_reg(pmd++, PMD_LBR_FIRST + 2 * n, MSR_LBR_FROM + n);
		pfmlib_set_reg(pmd++, PMD_LBR_FIRST + 2 * n + 1,
			       MSR_LBR_TO + n);
	}
	out->pfp_pmd_count += 1 + 2 * LBR_DEPTH;
}

static void finish(const struct pfmlib_request *request,
		   pfmlib_output_param_t *out)
{
	emit_uncore(request, out);
	emit_pebs(request, out);
	emit_shared(request, out, PMC_LATENCY, MSR_LATENCY);
	emit_shared(request, out, PMC_OFFCORE_0, MSR_OFFCORE_0);
	emit_shared(request, out, PMC_OFFCORE_1, MSR_OFFCORE_1);
	if (request->branches)
		emit_branches(request, out);
}

static pfm_err_t add_options(struct pfmlib_dispatch *call,
			     const pfmlib_nhm_input_param_t *model)
{
	struct pfmlib_request *request = &call->request;
	pfm_err_t err = PFMLIB_SUCCESS;

	request->branches = model->pfp_nhm_lbr.lbr_used;
	request->branch_plm = model->pfp_nhm_lbr.lbr_plm ?: request->plm;
	request->branch_filter = model->pfp_nhm_lbr.lbr_filter;

	for (unsigned int i = 0; !err && i < request->count; i++) {
		struct pfm_event_spec *spec = &call->specs[i];

		err = pfmlib_set_options(spec,
					 model->pfp_nhm_counters[i].cnt_mask,
					 model->pfp_nhm_counters[i].flags,
					 OPTION_FILTERS | PFM_EVENT_ANY_THREAD |
						 PFM_EVENT_OCC_RESET);
		if (!model->pfp_nhm_pebs.pebs_used || !is_pebs(&spec->event))
			continue;
		spec->flags |= PFM_EVENT_PRECISE;
		if (is_load_latency(pfmlib_table_selector(&spec->event)))
			spec->ldlat = model->pfp_nhm_pebs.ld_lat_thres;
	}
	return err;
}

static int dispatch(pfmlib_input_param_t *in, void *model_in,
		    pfmlib_output_param_t *out, void *model_out UNUSED)
{
	struct pfmlib_dispatch call;
	pfm_err_t err = pfmlib_begin_dispatch(&call, in);

	if (!err && model_in)
		err = add_options(&call, model_in);
	err = err ?: pfmlib_end_dispatch(&call, out);

	/* libpfm-3 had one code on this PMU for whatever does not go together. */
	return err == PFMLIB_ERR_FEATCOMB ? PFMLIB_ERR_NOASSIGN : err;
}

#define NEHALEM_BACKEND(name, type, list) \
	{                                 \
		.support = { \
			PFMLIB_TABLE_OPERATIONS, \
			.pmu_name = (name), \
			.pmu_type = (type), \
			.dispatch_events = dispatch, \
			.pmu_detect = pfmlib_intel_detect, \
			.pmu_init = init, \
		}, \
		.vendor = PFMLIB_INTEL, \
		.models = (list), \
		.aliases = aliases, \
		.prepare = prepare, \
		.finish = finish,            \
	}

struct pfmlib_backend pfmlib_nehalem =
	NEHALEM_BACKEND("Intel Nehalem", PFMLIB_INTEL_NHM_PMU, nehalem_models);
struct pfmlib_backend pfmlib_westmere = NEHALEM_BACKEND("Intel Westmere",
							PFMLIB_INTEL_WSM_PMU,
							westmere_models);

static pfm_err_t check_query(const pfmlib_event_t *e)
{
	return pfmlib_check_query(e, PFMLIB_INTEL_NHM_PMU,
				  PFMLIB_INTEL_WSM_PMU);
}

int pfm_nhm_is_pebs(pfmlib_event_t *e)
{
	return check_query(e) ?: is_pebs(e);
}

int pfm_nhm_is_uncore(pfmlib_event_t *e)
{
	return check_query(e) ?: pfmlib_is_uncore(e->event);
}
