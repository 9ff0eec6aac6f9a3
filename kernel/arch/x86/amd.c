// SPDX-License-Identifier: GPL-2.0-only
/* AMD, from the K7 to Zen: APM, "Performance Monitoring Counters". */
#include <asm/cpufeature.h>

#include "x86.h"

/* From family 0x10 on. */
#define SELECT_CODE_HIGH GENMASK_ULL(35, 32)
#define SELECT_GUEST	 BIT_ULL(40)
#define SELECT_HOST	 BIT_ULL(41)

#define LEAF_PERFMON	 0x80000022
#define PERFMON_COUNTERS GENMASK(3, 0) /* in EBX */

#define CODE_NORTHBRIDGE GENMASK_ULL(7, 5) /* all set */
#define CODE_FLOPS	 0x003

static const struct pfm_x86_general four_counters __initconst = {
	.nr = 4,
	.width = 48,
	.select_name = "PERFSEL",
	.counter_name = "PERFCTR",
	.select_msr = MSR_K7_EVNTSEL0,
	.counter_msr = MSR_K7_PERFCTR0,
	.write_msr = MSR_K7_PERFCTR0,
	.stride = 1,
	.select_bits = SELECT_COMMON,
};

static const struct pfm_x86_general six_counters __initconst = {
	.nr = 6,
	.width = 48,
	.select_name = "PERF_CTL",
	.counter_name = "PERF_CTR",
	.select_msr = MSR_F15H_PERF_CTL,
	.counter_msr = MSR_F15H_PERF_CTR,
	.write_msr = MSR_F15H_PERF_CTR,
	.stride = 2,
	.select_bits = SELECT_COMMON,
};

static const struct pfm_x86_global perfmon_v2 __initconst = {
	.control = MSR_AMD64_PERF_CNTR_GLOBAL_CTL,
	.status = MSR_AMD64_PERF_CNTR_GLOBAL_STATUS,
	.clear = MSR_AMD64_PERF_CNTR_GLOBAL_STATUS_CLR,
};

/* Before family 0x15, a core's counters also see the whole node's traffic. */
static const char *privileged_with_northbridge(unsigned int pmc, u64 value)
{
	if ((value & CODE_NORTHBRIDGE) == CODE_NORTHBRIDGE)
		return "a northbridge event";
	return pfm_x86_privileged(pmc, value);
}

static const char *unsupported_on_zen(unsigned int pmc, u64 value, u32 flags)
{
	if ((value & (SELECT_CODE | SELECT_CODE_HIGH)) == CODE_FLOPS)
		return "event 0x003 needs two counters merged into one, which the module does not do";
	return NULL;
}

bool __init pfm_amd_detect(void)
{
	const struct cpuinfo_x86 *c = &boot_cpu_data;
	bool six = boot_cpu_has(X86_FEATURE_PERFCTR_CORE);
	bool v2 = six && boot_cpu_has(X86_FEATURE_PERFMON_V2);
	struct pfm_x86_general general = six ? six_counters : four_counters;

	if ((c->x86_vendor != X86_VENDOR_AMD &&
	     c->x86_vendor != X86_VENDOR_HYGON) ||
	    c->x86 < 6)
		return false;

	if (c->x86 >= 0x10)
		general.select_bits |= SELECT_CODE_HIGH | SELECT_GUEST |
				       SELECT_HOST;
	if (v2)
		general.nr = min_t(u32, general.nr,
				   FIELD_GET(PERFMON_COUNTERS,
					     cpuid_ebx(LEAF_PERFMON)));
	if (!general.nr)
		return false;

	pfm_pmu.name = "AMD64";
	pfm_x86_add_general(&general);
	if (v2)
		pfm_x86_use_global(&perfmon_v2);
	if (c->x86 < 0x15)
		pfm_pmu.privileged = privileged_with_northbridge;
	if (c->x86 >= 0x17)
		pfm_pmu.unsupported = unsupported_on_zen;
	return true;
}
