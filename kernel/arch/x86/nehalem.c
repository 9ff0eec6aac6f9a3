// SPDX-License-Identifier: GPL-2.0-only
/* Nehalem and Westmere: an architectural PMU, with an erratum to work around. */
#include <asm/cpu_device_id.h>

#include "x86.h"

#define NR_GENERAL  4
#define ALL_GENERAL GENMASK(NR_GENERAL - 1, 0)

static const struct x86_cpu_id models[] __initconst = {
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 26, "Intel Nehalem"),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 30, "Intel Nehalem"),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 31, "Intel Nehalem"),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 46, "Intel Nehalem"),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 37, "Intel Westmere"),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 44, "Intel Westmere"),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 47, "Intel Westmere"),
	{}
};

/*
 * Errata AAK100, AAP53 and BD53: a general counter that is given a new event may
 * count cycles, or nothing. Intel's cure is to run these events for a moment
 * beforehand, with PEBS off, as it is whenever the counters are stopped.
 */
static void cure_counters(void)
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

	pfm_for_each_reg(n, program->counters & ALL_GENERAL)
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
		clobbered = ALL_GENERAL;
	}
	pfm_intel_load(program);
	return clobbered;
}

bool __init pfm_nehalem_detect(void)
{
	const struct x86_cpu_id *model = x86_match_cpu(models);

	if (!model || !pfm_intel_detect())
		return false;
	/* A hypervisor may put any PMU behind this model number. */
	if (pfm_x86.general != ALL_GENERAL || !pfm_x86.global.control)
		return true;

	pfm_pmu.name = (const char *)model->driver_data;
	pfm_pmu.load = load;
	return true;
}
