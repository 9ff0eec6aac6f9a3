// SPDX-License-Identifier: GPL-2.0-only
/* AMD, from the K7 to Zen: APM, "Performance Monitoring Counters". */
#include <asm/cpufeature.h>

#include "general.h"
#include "nmi.h"
#include "processors.h"

/* A select has these fields from family 0x10 on. */
#define SELECT_CODE_HIGH GENMASK_ULL(35, 32)
#define SELECT_GUEST	 BIT_ULL(40)
#define SELECT_HOST	 BIT_ULL(41)

#define LEAF_PERFMON 0x80000022
#define EBX_COUNTERS GENMASK(3, 0)

#define FAMILY_K7	 0x06
#define FAMILY_K10	 0x10
#define FAMILY_BULLDOZER 0x15
#define FAMILY_ZEN	 0x17

/* The code of a northbridge event has all of these bits set. */
#define CODE_NORTHBRIDGE GENMASK_ULL(7, 5)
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

/*
 * Before Bulldozer, a core's counters can also count the whole node's traffic.
 */
static const char *amd_privileged(unsigned int pmc, u64 value)
{
	if (boot_cpu_data.x86 < FAMILY_BULLDOZER &&
	    (value & CODE_NORTHBRIDGE) == CODE_NORTHBRIDGE)
		return "a northbridge event";
	return pfm_x86_privileged(pmc, value);
}

static const char *amd_unsupported(unsigned int pmc, u64 value, u32 flags)
{
	if (boot_cpu_data.x86 >= FAMILY_ZEN &&
	    (value & (SELECT_CODE | SELECT_CODE_HIGH)) == CODE_FLOPS)
		return "event 0x003 needs two counters merged into one, which the module does not do";
	return NULL;
}

static const struct pfm_pmu_ops amd_ops __initconst = {
	.unsupported = amd_unsupported,
	.privileged = amd_privileged,
	.prepare = pfm_x86_prepare,
	.load = pfm_x86_load_each,
	.start = pfm_x86_start_each,
	.stop = pfm_x86_stop_each,
	.acknowledge = pfm_x86_unmask_nmi,
};

static const struct pfm_pmu_ops perfmon_v2_ops __initconst = {
	.unsupported = amd_unsupported,
	.privileged = amd_privileged,
	.prepare = pfm_x86_prepare,
	.load = pfm_x86_load_global,
	.start = pfm_x86_start_global,
	.stop = pfm_x86_stop_global,
	.acknowledge = pfm_x86_acknowledge_global,
};

const struct pfm_pmu_ops *__init pfm_amd_detect(void)
{
	const struct cpuinfo_x86 *c = &boot_cpu_data;
	bool six = boot_cpu_has(X86_FEATURE_PERFCTR_CORE);
	bool v2 = six && boot_cpu_has(X86_FEATURE_PERFMON_V2);
	struct pfm_x86_general general = six ? six_counters : four_counters;

	if ((c->x86_vendor != X86_VENDOR_AMD &&
	     c->x86_vendor != X86_VENDOR_HYGON) ||
	    c->x86 < FAMILY_K7)
		return NULL;

	if (c->x86 >= FAMILY_K10)
		general.select_bits |= SELECT_CODE_HIGH | SELECT_GUEST |
				       SELECT_HOST;
	if (v2)
		general.nr =
			min_t(u32, general.nr,
			      FIELD_GET(EBX_COUNTERS, cpuid_ebx(LEAF_PERFMON)));
	if (!general.nr)
		return NULL;

	pfm_pmu.name = "AMD64";
	pfm_x86_add_general(&general);
	if (!v2)
		return &amd_ops;
	pfm_x86.global = perfmon_v2;
	return &perfmon_v2_ops;
}
