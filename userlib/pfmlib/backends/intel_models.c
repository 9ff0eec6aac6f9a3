// SPDX-License-Identifier: MIT
/*
 * Intel processors after Westmere, and any that is newer than libpfm4. Only
 * their counters are driven, so all that sets them apart is in these tables.
 * The counters of each event are those that both Linux's driver and Intel's
 * event lists allow it.
 */
#include <perfmon/pfmlib_gen_ia32.h>

#include "../base/bits.h"
#include "../pmu/backend.h"
#include "../pmu/cpu.h"
#include "../pmu/generated.h"
#include "../pmu/pmu.h"
#include "../pmu/table.h"
#include "backends.h"
#include "generic.h"
#include "intel.h"
#include "options.h"
#include "support.h"

#define OFFCORE	  "an offcore response register"
#define FRONT_END "the front-end register"
#define LATENCY	  "the load-latency register and PEBS"
#define METRICS	  "the top-down metrics register"
#define SNOOP	  "a snoop response register"
#define LBR	  "the last-branch record"

static const struct pfmlib_constraint sandy_bridge[] = {
	{ EVENT(0xb7), .needs = OFFCORE },
	{ EVENT(0xbb), .needs = OFFCORE },
	{ EVENT_MASK(0xcc, 0x20), .needs = LBR },
	{ EVENT(0xcd), .needs = LATENCY },
	{ EVENT(0x48), .counters = ONLY(2) },
	{ EVENT_MASK(0xa3, 0x02), .counters = ONLY(2) },
	{ EVENT_MASK(0xa3, 0x06), .counters = ONLY(2) },
	{ EVENT(0xa3), .counters = ON(0, 3) },
	{ EVENT_MASK(0xc0, 0x01), .counters = ONLY(1) },
	{ EVENTS(0xd0, 0xd3), .counters = ON(0, 3) },
	{},
};

/* Ivy Bridge's constraints also hold for Haswell and Broadwell. */
static const struct pfmlib_constraint ivy_bridge[] = {
	{ EVENT(0xb7), .needs = OFFCORE },
	{ EVENT(0xbb), .needs = OFFCORE },
	{ EVENT_MASK(0xcc, 0x20), .needs = LBR },
	{ EVENT(0xcd), .needs = LATENCY },
	{ EVENT_MASK(0x48, 0x01), .counters = ONLY(2) },
	{ EVENT_MASK(0x79, 0x02), .counters = ON(0, 3) },
	{ EVENT_MASK(0x9c, 0x01), .counters = ON(0, 3) },
	{ EVENT_BITS(0xa3, 0x08), .counters = ONLY(2) },
	{ EVENT(0xa3), .counters = ON(0, 3) },
	{ EVENT_MASK(0xc0, 0x01), .counters = ONLY(1) },
	{ EVENTS(0xd0, 0xd3), .counters = ON(0, 3) },
	{},
};

static const struct pfmlib_constraint skylake[] = {
	{ EVENT(0xb7), .needs = OFFCORE },
	{ EVENT(0xbb), .needs = OFFCORE },
	{ EVENT_MASK(0xcc, 0x20), .needs = LBR },
	{ EVENT(0xcd), .needs = LATENCY },
	{ EVENT(0xc6), .needs = FRONT_END },
	{ EVENT_MASK(0xc0, 0x01), .counters = ONLY(1) },
	{ EVENTS(0xd0, 0xd4), .counters = ON(0, 3) },
	{},
};

static const struct pfmlib_constraint ice_lake[] = {
	{ EVENT_BITS(0x00, 0x80), .needs = METRICS },
	{ EVENT(0xb7), .needs = OFFCORE },
	{ EVENT(0xbb), .needs = OFFCORE },
	{ EVENT_MASK(0xcc, 0x20), .needs = LBR },
	{ EVENT(0xcd), .needs = LATENCY },
	{ EVENT(0xc6), .needs = FRONT_END },
	{ EVENTS(0x03, 0x0a), .counters = ON(0, 3) },
	{ EVENTS(0x1f, 0x28), .counters = ON(0, 3) },
	{ EVENT(0x32), .counters = ON(0, 3) },
	{ EVENTS(0x48, 0x56), .counters = ON(0, 3) },
	{ EVENTS(0x60, 0x8b), .counters = ON(0, 3) },
	{ EVENT_MASK(0xa3, 0x04), .counters = ON(0, 7) },
	{ EVENT_MASK(0xa3, 0x10), .counters = ON(0, 7) },
	{ EVENT_MASK(0xa3, 0x14), .counters = ON(0, 7) },
	{ EVENT(0xa3), .counters = ON(0, 3) },
	{ EVENTS(0xa8, 0xb0), .counters = ON(0, 3) },
	{ EVENTS(0xb7, 0xbd), .counters = ON(0, 3) },
	{ EVENTS(0xd0, 0xe6), .counters = ON(0, 3) },
	{ EVENTS(0xef, 0xf4), .counters = ON(0, 3) },
	{},
};

/* Golden Cove's constraints also hold for Raptor Cove and Redwood Cove. */
static const struct pfmlib_constraint golden_cove[] = {
	{ EVENT_BITS(0x00, 0x80), .needs = METRICS },
	{ EVENTS(0x2a, 0x2b), .needs = OFFCORE },
	{ EVENT_MASK(0xad, 0x40), .needs = FRONT_END },
	{ EVENT_MASK(0xc2, 0x04), .needs = FRONT_END },
	{ EVENT(0xc6), .needs = FRONT_END },
	{ EVENT_MASK(0xcc, 0x20), .needs = LBR },
	{ EVENT(0xcd), .needs = LATENCY },
	{ EVENT(0x2e), .counters = ON(0, 7) },
	{ EVENT(0x3c), .counters = ON(0, 7) },
	{ EVENTS(0x01, 0x8f), .counters = ON(0, 3) },
	{ EVENT_BITS(0xa3, 0x01), .counters = ON(0, 3) },
	{ EVENT_BITS(0xa3, 0x02), .counters = ON(0, 3) },
	{ EVENT_BITS(0xa3, 0x08), .counters = ON(0, 3) },
	{ EVENT_MASK(0xa4, 0x04), .counters = ONLY(0) },
	{ EVENT_MASK(0xa4, 0x08), .counters = ONLY(0) },
	{ EVENT(0xce), .counters = ONLY(0) },
	{ EVENTS(0xd0, 0xdf), .counters = ON(0, 3) },
	{},
};

static const struct pfmlib_constraint small_core[] = {
	{ EVENT(0xb7), .needs = OFFCORE },
	{},
};

/* Gracemont's constraints also hold for Crestmont and Darkmont. */
static const struct pfmlib_constraint gracemont[] = {
	{ EVENT(0xb7), .needs = OFFCORE },
	{ EVENT_MASK(0x27, 0x01), .needs = SNOOP },
	{ EVENT_MASK(0x27, 0x02), .needs = SNOOP },
	{ EVENT_MASK(0xd0, 0x05), .needs = LATENCY },
	{},
};

/*
 * On a core that we do not know, only the architectural events may use every
 * counter. The others keep to the first four, and to the very counter that any
 * core from Golden Cove to Panther Cove or Arctic Wolf demands. Nothing is
 * refused, because the code may have another meaning there.
 */
static const struct pfmlib_constraint unknown_core[] = {
	{ EVENT(0x2e), .counters = ON(0, 15) },
	{ EVENT(0x3c), .counters = ON(0, 15) },
	{ EVENT_MASK(0xc0, 0x00), .counters = ON(0, 15) },
	{ EVENTS(0xc4, 0xc5), .counters = ON(0, 15) },
	{ EVENT_MASK(0x48, 0x01), .counters = ONLY(2) },
	{ EVENT_MASK(0x75, 0x01), .counters = ONLY(2) },
	{ EVENT_MASK(0x75, 0x02), .counters = ONLY(1) },
	{ EVENT_BITS(0xa3, 0x08), .counters = ONLY(2) },
	{ EVENT_MASK(0xa4, 0x04), .counters = ONLY(0) },
	{ EVENT_MASK(0xa4, 0x08), .counters = ONLY(0) },
	{ EVENT_MASK(0xa4, 0x10), .counters = ONLY(3) },
	{ EVENT_MASK(0xb1, 0x01), .counters = ONLY(3) },
	{ EVENT_MASK(0xcd, 0x01), .counters = ON(2, 3) },
	{ EVENT_MASK(0xcd, 0x02), .counters = ONLY(0) },
	{ EVENT(0xce), .counters = ONLY(0) },
	{ EVENT_MASK(0xd3, 0x21), .counters = ONLY(0) },
	{ EVENT_MASK(0xd3, 0x22), .counters = ONLY(0) },
	{ EVENTS(0x01, 0xff), .counters = ON(0, 3) },
	{},
};

#define ARCHITECTURAL "ix86arch"

#define MODEL(name, its_constraints, core, v, nr_general, nr_fixed, ...)    \
	.table = (name), .constraints = (its_constraints),                  \
	.generic = &pfmlib_generic_##core, .family = 6,                     \
	.models = { __VA_ARGS__ }, .version = (v), .general = (nr_general), \
	.fixed = (nr_fixed)

static const struct pfmlib_model models[] = {
	{ MODEL("snb", sandy_bridge, sandy_bridge, 3, 4, 3, 42) },
	{ MODEL("snb_ep", sandy_bridge, sandy_bridge, 3, 4, 3, 45) },
	{ MODEL("ivb", ivy_bridge, ivy_bridge, 3, 4, 3, 58) },
	{ MODEL("ivb_ep", ivy_bridge, ivy_bridge, 3, 4, 3, 62) },
	{ MODEL("hsw", ivy_bridge, haswell, 3, 4, 3, 60, 69, 70) },
	{ MODEL("hsw_ep", ivy_bridge, haswell, 3, 4, 3, 63) },
	{ MODEL("bdw", ivy_bridge, haswell, 3, 4, 3, 61, 71) },
	{ MODEL("bdw_ep", ivy_bridge, haswell, 3, 4, 3, 79, 86) },
	{ MODEL("skl", skylake, skylake, 4, 4, 3, 78, 94, 142, 158, 165, 166) },
	{ MODEL("clx", skylake, skylake, 4, 4, 3, 85), .min_stepping = 5 },
	{ MODEL("skx", skylake, skylake, 4, 4, 3, 85) },
	{ MODEL("icl", ice_lake, ice_lake, 5, 8, 4, 125, 126, 140, 141, 157,
		167) },
	{ MODEL("icx", ice_lake, ice_lake, 5, 8, 4, 106, 108) },
	/* Only a libpfm4 after 4.13 has the next two. */
	{ MODEL("gnr", golden_cove, golden_cove, 5, 8, 4, 173, 174) },
	{ MODEL("emr", golden_cove, golden_cove, 5, 8, 4, 207) },
	{ MODEL("spr", golden_cove, golden_cove, 5, 8, 4, 143, 207) },

	{ MODEL("slm", small_core, silvermont, 3, 2, 3, 55, 74, 76, 77, 90,
		117) },
	{ MODEL("glm", small_core, goldmont, 4, 4, 3, 92, 95) },
	{ MODEL("tmt", small_core, tremont, 5, 4, 3, 134, 150, 156) },
	{ MODEL("knl", small_core, silvermont, 3, 2, 3, 87) },
	{ MODEL("knm", small_core, silvermont, 3, 2, 3, 133) },

	/*
	 * No build has tables for these, so they have the architectural names.
	 * The first are the big cores of Alder and Raptor Lake on their own.
	 */
	{ MODEL("adl_glc", golden_cove, golden_cove, 5, 8, 4, 151, 154, 183,
		186, 191, 215) },
	{ MODEL("adl_grt", gracemont, tremont, 5, 6, 3, 175, 182, 190, 221) },
	{ MODEL("glp", small_core, goldmont_plus, 4, 4, 3, 122) },

	{ .table = ARCHITECTURAL,
	  .constraints = unknown_core,
	  .generic = &pfmlib_generic_architectural,
	  .is_guess = true,
	  .version = 3,
	  .general = 4,
	  .fixed = 3 },
	{},
};

static const struct pfmlib_alias aliases[] = {
	{ ALIAS_CYCLES, "UNHALTED_CORE_CYCLES" },
	{ ALIAS_INSTRUCTIONS, "INSTRUCTIONS_RETIRED" },
	{ ALIAS_REF_CYCLES, "UNHALTED_REFERENCE_CYCLES" },
	{ ALIAS_BRANCHES, "BRANCH_INSTRUCTIONS_RETIRED" },
	{ ALIAS_BRANCH_MISSES, "MISPREDICTED_BRANCH_RETIRED" },
	{ ALIAS_CACHE_REFERENCES, "LLC_REFERENCES" },
	{ ALIAS_CACHE_MISSES, "LLC_MISSES" },
	/* perf lacks these on some of the small cores. */
	{ ALIAS_CACHE(CACHE_L1D, LOADS), "MEM_UOPS_RETIRED:ALL_LOADS" },
	{ ALIAS_CACHE(CACHE_L1D, LOADS), "MEM_UOP_RETIRED:ANY_LD" },
	{ ALIAS_CACHE(CACHE_L1D, LOAD_MISSES),
	  "MEM_LOAD_UOPS_RETIRED:L1_MISS" },
	{ ALIAS_CACHE(CACHE_L1D, STORES), "MEM_UOPS_RETIRED:ALL_STORES" },
	{ ALIAS_CACHE(CACHE_L1D, STORES), "MEM_UOP_RETIRED:ANY_ST" },
	{ ALIAS_CACHE(CACHE_DTLB, LOAD_MISSES),
	  "MEM_UOPS_RETIRED:DTLB_MISS_LOADS" },
	{},
};

/* Whatever its model, a hybrid processor is taken for the last, unknown one. */
static int detect(void)
{
	pfm_err_t err = pfmlib_intel_detect();

	if (!err && pfmlib_pmu.cpu.hybrid) {
		pfmlib_pmu.model = &models[ARRAY_SIZE(models) - 2];
		pfmlib_pmu.table = pfmlib_find_table(ARCHITECTURAL);
	}
	return err;
}

static int init(void)
{
	if (pfmlib_pmu.cpu.hybrid)
		pfmlib_pmu.name = "Intel architectural PMU (hybrid)";
	else if (pfmlib_pmu.table != pfmlib_find_table(ARCHITECTURAL))
		pfmlib_pmu.name = pfmlib_strings + pfmlib_pmu.table->desc;
	return pfmlib_intel_init();
}

static int dispatch(pfmlib_input_param_t *in, void *model_in,
		    pfmlib_output_param_t *out, void *model_out UNUSED)
{
	const pfmlib_gen_ia32_input_param_t *model = model_in;
	struct pfmlib_dispatch call;
	pfm_err_t err = pfmlib_begin_dispatch(&call, in);

	for (unsigned int i = 0; model && !err && i < in->pfp_event_count; i++)
		err = pfmlib_set_options(
			&call.specs[i],
			model->pfp_gen_ia32_counters[i].cnt_mask,
			model->pfp_gen_ia32_counters[i].flags,
			OPTION_FILTERS | PFM_EVENT_ANY_THREAD);
	return err ?: pfmlib_end_dispatch(&call, out);
}

struct pfmlib_backend pfmlib_intel = {
	.support = {
		PFMLIB_TABLE_OPERATIONS,
		.pmu_name = "Intel architectural PMU",
		.pmu_type = PFMLIB_GEN_IA32_PMU,
		.dispatch_events = dispatch,
		.pmu_detect = detect,
		.pmu_init = init,
		.has_umask_default = pfmlib_has_default,
	},
	.vendor = PFMLIB_INTEL,
	.models = models,
	.aliases = aliases,
	.prepare = pfmlib_intel_prepare,
};
