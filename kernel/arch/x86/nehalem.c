// SPDX-License-Identifier: GPL-2.0-only
/* Nehalem and Westmere have an architectural PMU, and one serious erratum. */
#include "general.h"
#include "intel.h"
#include "models.h"
#include "msr.h"
#include "processors.h"

#define NR_GENERAL  4
#define ALL_GENERAL GENMASK(NR_GENERAL - 1, 0)

static const struct x86_cpu_id models[] __initconst = {
	MATCH_INTEL(MODEL_NEHALEM_EP, UARCH_NEHALEM),
	MATCH_INTEL(MODEL_NEHALEM, UARCH_NEHALEM),
	MATCH_INTEL(MODEL_NEHALEM_G, UARCH_NEHALEM),
	MATCH_INTEL(MODEL_NEHALEM_EX, UARCH_NEHALEM),
	MATCH_INTEL(MODEL_WESTMERE, UARCH_WESTMERE),
	MATCH_INTEL(MODEL_WESTMERE_EP, UARCH_WESTMERE),
	MATCH_INTEL(MODEL_WESTMERE_EX, UARCH_WESTMERE),
	{}
};

/*
 * Errata AAK100, AAP53 and BD53: a general counter that is given a new event
 * may count cycles instead, or nothing. Intel's workaround is to run these four
 * events for a moment beforehand. PEBS must be off for that, and it always is
 * while the counters are stopped.
 */
static void apply_workaround(void)
{
	static const u8 codes[NR_GENERAL] = { 0xb5, 0xd2, 0xb1, 0xb1 };

	for (unsigned int n = 0; n < NR_GENERAL; n++) {
		pfm_x86_write_pmc(n, codes[n] | SELECT_RINGS | SELECT_ENABLE);
		native_wrmsrq(MSR_IA32_PERFCTR0 + n, 0);
	}
	native_wrmsrq(MSR_CORE_PERF_GLOBAL_CTRL, ALL_GENERAL);
	native_wrmsrq(MSR_CORE_PERF_GLOBAL_CTRL, 0);
}

static bool has_new_event(const struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_bit(n, (unsigned long)program->enable & ALL_GENERAL)
		if ((program->pmcs[n] ^ __this_cpu_read(pfm_x86_shadow[n])) &
		    SELECT_EVENT)
			return true;
	return false;
}

static unsigned long nehalem_load(const struct pfm_program *program)
{
	unsigned long clobbered = 0;

	if (has_new_event(program)) {
		apply_workaround();
		clobbered = ALL_GENERAL;
	}
	pfm_intel_load(program);
	return clobbered;
}

static const struct pfm_pmu_ops nehalem_ops __initconst = {
	.privileged = pfm_intel_privileged,
	.prepare = pfm_intel_prepare,
	.load = nehalem_load,
	.start = pfm_x86_start_global,
	.stop = pfm_x86_stop_global,
	.acknowledge = pfm_x86_acknowledge_global,
};

const struct pfm_pmu_ops *__init pfm_nehalem_detect(void)
{
	const struct x86_cpu_id *model = x86_match_cpu(models);
	const struct pfm_pmu_ops *architectural;

	if (!model)
		return NULL;
	architectural = pfm_intel_detect();
	/* A hypervisor may put any PMU, or none, behind this model number. */
	if (pfm_x86.general != ALL_GENERAL || !pfm_x86.global.control)
		return architectural;

	pfm_x86.uarch = model->driver_data;
	pfm_pmu.name = pfm_x86.uarch == UARCH_WESTMERE ? "Intel Westmere" :
							 "Intel Nehalem";
	return &nehalem_ops;
}
