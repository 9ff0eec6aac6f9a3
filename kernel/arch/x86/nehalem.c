// SPDX-License-Identifier: GPL-2.0-only
/* Nehalem and Westmere: an architectural PMU, with an erratum and units. */
#include <asm/cpu_device_id.h>

#include "units.h"

struct model {
	const char *name;
	bool westmere;
	bool uncore; /* the EX parts have another kind */
};

static const struct model nehalem = { "Intel Nehalem", .uncore = true };
static const struct model nehalem_ex = { "Intel Nehalem" };
static const struct model westmere = { "Intel Westmere", .westmere = true,
				       .uncore = true };
static const struct model westmere_ex = { "Intel Westmere", .westmere = true };

static const struct x86_cpu_id models[] __initconst = {
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 26, &nehalem),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 30, &nehalem),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 31, &nehalem),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 46, &nehalem_ex),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 37, &westmere),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 44, &westmere),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 47, &westmere_ex),
	{}
};

/*
 * Errata AAK100, AAP53 and BD53: a general counter that is given a new event may
 * count cycles, or nothing. Intel's cure is to run these events for a moment
 * beforehand, with PEBS off, as it is whenever the counters are stopped.
 */
static void cure_counters(void)
{
	static const u8 codes[NHM_GENERAL] = { 0xb5, 0xd2, 0xb1, 0xb1 };

	for (unsigned int n = 0; n < NHM_GENERAL; n++) {
		pfm_x86_write_pmc(n, codes[n] | SELECT_RINGS | SELECT_ENABLE);
		native_wrmsrq(MSR_IA32_PERFCTR0 + n, 0);
	}
	native_wrmsrq(MSR_CORE_PERF_GLOBAL_CTRL, NHM_ALL_GENERAL);
	native_wrmsrq(MSR_CORE_PERF_GLOBAL_CTRL, 0);
}

static bool has_new_event(const struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_reg(n, (unsigned long)program->enable & NHM_ALL_GENERAL)
		if ((program->pmcs[n] ^ __this_cpu_read(pfm_x86_pmcs[n])) &
		    SELECT_EVENT)
			return true;
	return false;
}

static unsigned long load(const struct pfm_program *program)
{
	unsigned long clobbered = 0;

	if (has_new_event(program)) {
		cure_counters();
		clobbered = NHM_ALL_GENERAL;
	}
	pfm_intel_load(program);
	return clobbered;
}

bool __init pfm_nehalem_detect(void)
{
	const struct x86_cpu_id *id = x86_match_cpu(models);
	const struct model *model;

	if (!id || !pfm_intel_detect())
		return false;
	/* A hypervisor may put any PMU behind this model number. */
	if (pfm_x86.general != NHM_ALL_GENERAL || !pfm_x86.global.control)
		return true;

	model = (const struct model *)id->driver_data;
	pfm_pmu.name = model->name;
	pfm_pmu.load = load;
	pfm_units_detect(model->westmere, model->uncore);
	return true;
}
