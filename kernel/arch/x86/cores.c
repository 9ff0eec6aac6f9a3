// SPDX-License-Identifier: GPL-2.0-only
/* Which kinds of core an Intel processor has, and which of them a CPU is. */
#include <asm/cpufeature.h>

#include "cores.h"
#include "models.h"

#define LEAF_HYBRID   0x1a
#define EAX_CORE_TYPE GENMASK(31, 24)
#define EAX_DESIGN    GENMASK(23, 0)

#define TYPE_SMALL	 0x20
#define DESIGN_CRESTMONT 2

enum pfm_core pfm_cores[PFM_MAX_KINDS] __ro_after_init;

/* These models have these designs, for one kind of core after another. */
struct family {
	u8 cores[PFM_MAX_KINDS];
	u8 models[8];
};

static const struct family families[] __initconst = {
	{ { CORE_CORE2 },
	  { MODEL_MEROM, MODEL_MEROM_L, MODEL_PENRYN, MODEL_DUNNINGTON } },
	{ { CORE_NEHALEM },
	  { MODEL_NEHALEM_EP, MODEL_NEHALEM, MODEL_NEHALEM_G,
	    MODEL_NEHALEM_EX } },
	{ { CORE_WESTMERE },
	  { MODEL_WESTMERE, MODEL_WESTMERE_EP, MODEL_WESTMERE_EX } },
	{ { CORE_SANDY_BRIDGE },
	  { MODEL_SANDY_BRIDGE, MODEL_SANDY_BRIDGE_X, MODEL_IVY_BRIDGE,
	    MODEL_IVY_BRIDGE_X } },
	{ { CORE_HASWELL },
	  { MODEL_HASWELL, MODEL_HASWELL_X, MODEL_HASWELL_L, MODEL_HASWELL_G,
	    MODEL_BROADWELL, MODEL_BROADWELL_G, MODEL_BROADWELL_X,
	    MODEL_BROADWELL_D } },
	{ { CORE_SKYLAKE },
	  { MODEL_SKYLAKE_L, MODEL_SKYLAKE_X, MODEL_SKYLAKE, MODEL_KABY_LAKE_L,
	    MODEL_KABY_LAKE, MODEL_COMET_LAKE, MODEL_COMET_LAKE_L } },
	{ { CORE_ICE_LAKE },
	  { MODEL_ICE_LAKE_X, MODEL_ICE_LAKE_D, MODEL_ICE_LAKE,
	    MODEL_ICE_LAKE_L, MODEL_TIGER_LAKE_L, MODEL_TIGER_LAKE,
	    MODEL_ROCKET_LAKE } },
	{ { CORE_GOLDEN_COVE },
	  { MODEL_SAPPHIRE_RAPIDS, MODEL_EMERALD_RAPIDS } },
	{ { CORE_REDWOOD_COVE },
	  { MODEL_GRANITE_RAPIDS_X, MODEL_GRANITE_RAPIDS_D } },

	{ { CORE_GOLDEN_COVE, CORE_GRACEMONT },
	  { MODEL_ALDER_LAKE, MODEL_ALDER_LAKE_L, MODEL_RAPTOR_LAKE,
	    MODEL_RAPTOR_LAKE_P, MODEL_RAPTOR_LAKE_S, MODEL_BARTLETT_LAKE } },
	{ { CORE_REDWOOD_COVE, CORE_CRESTMONT },
	  { MODEL_METEOR_LAKE_L, MODEL_METEOR_LAKE, MODEL_ARROW_LAKE_U } },
	{ { CORE_LION_COVE, CORE_SKYMONT },
	  { MODEL_LUNAR_LAKE, MODEL_ARROW_LAKE } },
	{ { CORE_LION_COVE, CORE_SKYMONT, CORE_CRESTMONT },
	  { MODEL_ARROW_LAKE_H } },

	{ { CORE_BONNELL },
	  { MODEL_BONNELL, MODEL_BONNELL_MID, MODEL_SALTWELL_MID,
	    MODEL_SALTWELL_TABLET, MODEL_SALTWELL } },
	{ { CORE_SILVERMONT },
	  { MODEL_SILVERMONT, MODEL_SILVERMONT_MID, MODEL_AIRMONT,
	    MODEL_SILVERMONT_D, MODEL_AIRMONT_MID } },
	{ { CORE_KNIGHTS }, { MODEL_KNIGHTS_LANDING, MODEL_KNIGHTS_MILL } },
	{ { CORE_GOLDMONT }, { MODEL_GOLDMONT, MODEL_GOLDMONT_D } },
	{ { CORE_GOLDMONT_PLUS }, { MODEL_GOLDMONT_PLUS } },
	{ { CORE_TREMONT },
	  { MODEL_TREMONT_D, MODEL_TREMONT, MODEL_TREMONT_L } },
	{ { CORE_GRACEMONT }, { MODEL_ALDER_LAKE_N } },
	{ { CORE_CRESTMONT }, { MODEL_SIERRA_FOREST, MODEL_GRAND_RIDGE } },
};

static const char *const core_names[NR_CORES] __initconst = {
	[CORE_UNKNOWN] = "unknown",
	[CORE_CORE2] = "core2",
	[CORE_NEHALEM] = "nehalem",
	[CORE_WESTMERE] = "westmere",
	[CORE_SANDY_BRIDGE] = "sandy_bridge",
	[CORE_HASWELL] = "haswell",
	[CORE_SKYLAKE] = "skylake",
	[CORE_ICE_LAKE] = "ice_lake",
	[CORE_GOLDEN_COVE] = "golden_cove",
	[CORE_REDWOOD_COVE] = "redwood_cove",
	[CORE_LION_COVE] = "lion_cove",
	[CORE_BONNELL] = "bonnell",
	[CORE_SILVERMONT] = "silvermont",
	[CORE_KNIGHTS] = "knights",
	[CORE_GOLDMONT] = "goldmont",
	[CORE_GOLDMONT_PLUS] = "goldmont_plus",
	[CORE_TREMONT] = "tremont",
	[CORE_GRACEMONT] = "gracemont",
	[CORE_CRESTMONT] = "crestmont",
	[CORE_SKYMONT] = "skymont",
};

/* These are the names of perf's PMUs. */
static const char *const kind_names[] __initconst = {
	[PFM_KIND_BIG] = "cpu_core",
	[PFM_KIND_SMALL] = "cpu_atom",
	[PFM_KIND_LOW_POWER] = "cpu_lowpower",
};

/* Some firmware leaves a big core without a type. */
unsigned int pfm_arch_kind(void)
{
	u32 eax = pfm_is_hybrid() ? cpuid_eax(LEAF_HYBRID) : 0;

	if (FIELD_GET(EAX_CORE_TYPE, eax) != TYPE_SMALL)
		return PFM_KIND_BIG;
	if (pfm_pmu.nr_kinds > PFM_KIND_LOW_POWER &&
	    FIELD_GET(EAX_DESIGN, eax) == DESIGN_CRESTMONT)
		return PFM_KIND_LOW_POWER;
	return PFM_KIND_SMALL;
}

/* Return the design that this model has for one kind of core. */
enum pfm_core __init pfm_intel_design(unsigned int kind)
{
	if (boot_cpu_data.x86_vendor != X86_VENDOR_INTEL ||
	    boot_cpu_data.x86 != 6 || !boot_cpu_data.x86_model)
		return CORE_UNKNOWN;
	for (unsigned int i = 0; i < ARRAY_SIZE(families); i++)
		if (memchr(families[i].models, boot_cpu_data.x86_model,
			   sizeof(families[i].models)))
			return families[i].cores[kind];
	return CORE_UNKNOWN;
}

/* A kind exists even if it has no CPU online now, since one may come later. */
void __init pfm_intel_find_cores(void)
{
	if (boot_cpu_has(X86_FEATURE_HYBRID_CPU))
		pfm_pmu_add_kinds(kind_names,
				  pfm_is_model(MODEL_ARROW_LAKE_H) ? 3 : 2);
	pfm_for_each_kind(kind) {
		pfm_cores[kind] = pfm_intel_design(kind);
		pfm_pmu_add_fact(kind, "core", "%s",
				 core_names[pfm_cores[kind]]);
	}
}
