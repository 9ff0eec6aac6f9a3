// SPDX-License-Identifier: MIT
/* Which PMU this is, and how it encodes the events that the tests count. */
#include <cpuid.h>

#include "selftest.h"

#define LEAF_VENDOR	  0x0
#define LEAF_SIGNATURE	  0x1
#define LEAF_PERFMON	  0xa
#define LEAF_AMD_FEATURES 0x80000001
#define LEAF_AMD_PERFMON  0x80000022

#define AMD_SIX_COUNTERS (1u << 23)
#define AMD_PERFMON_V2	 (1u << 0)

struct leaf {
	unsigned int eax, ebx, ecx, edx;
};

/* A leaf that the processor lacks reads as zeroes. */
static struct leaf cpuid(unsigned int index)
{
	struct leaf leaf = {};

	__get_cpuid_count(index, 0, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
	return leaf;
}

static struct test_pmu amd(void)
{
	struct leaf perfmon = cpuid(LEAF_AMD_PERFMON);
	struct test_pmu pmu = { .family = PMU_AMD, .nr_general = 4 };

	if (cpuid(LEAF_AMD_FEATURES).ecx & AMD_SIX_COUNTERS)
		pmu.nr_general = 6;
	if (perfmon.eax & AMD_PERFMON_V2) {
		pmu.version = 2;
		pmu.nr_general = perfmon.ebx & 0xf;
	}
	return pmu;
}

static struct test_pmu intel(void)
{
	unsigned int signature = cpuid(LEAF_SIGNATURE).eax;
	unsigned int model = (signature >> 4 & 0xf) | (signature >> 12 & 0xf0);
	struct leaf perfmon = cpuid(LEAF_PERFMON);
	unsigned int version = perfmon.eax & 0xff;

	if (!version)
		return (struct test_pmu){ .family = PMU_P6, .nr_general = 2 };
	return (struct test_pmu){
		.family = PMU_INTEL,
		.nehalem = model == 26 || model == 30 || model == 31 ||
			   model == 46 || model == 37 || model == 44 ||
			   model == 47,
		.version = version,
		.nr_general = perfmon.eax >> 8 & 0xff,
		.nr_fixed = version > 1 ? perfmon.edx & 0x1f : 0,
	};
}

static struct test_pmu pmu;

static void __attribute__((constructor)) detect(void)
{
	pmu = cpuid(LEAF_VENDOR).ebx == signature_INTEL_ebx ? intel() : amd();
}

const struct test_pmu *this_pmu(void)
{
	return &pmu;
}

uint64_t event_select(enum test_event event)
{
	static const uint8_t codes[][EVENT_CYCLES + 1] = {
		[PMU_P6] = { 0xc0, 0xc4, 0x79 },
		[PMU_INTEL] = { 0xc0, 0xc4, 0x3c },
		[PMU_AMD] = { 0xc0, 0xc2, 0x76 },
	};

	return codes[pmu.family][event] | SELECT_USER | SELECT_ENABLE;
}
