// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What CPUID says about the PMU, and the ruler.
 */
#include "qemu/osdep.h"
#include "hooks.h"
#include "pmu.h"

#define LEAF_FEATURES	   0x1
#define LEAF_MORE_FEATURES 0x7
#define LEAF_PERFMON	   0xa
#define LEAF_RULER	   0x4fff0000
#define LEAF_AMD_FEATURES  0x80000001
#define LEAF_AMD_PERFMON   0x80000022

#define NR_ARCHITECTURAL_EVENTS 7
#define ANY_THREAD_DEPRECATED	BIT(15)
#define FEATURE_HYBRID		BIT(15)
#define FEATURE_PERFMON_V2	BIT(0)

struct leaf {
	uint32_t eax, ebx, ecx, edx;
};

static struct leaf perfmon_leaf(const struct chip *chip)
{
	/* Both kinds of core report what they have in common. */
	unsigned int general = chip->core_type ? HYBRID_GENERAL :
						 chip->nr_general;
	unsigned int fixed = chip->core_type ? HYBRID_FIXED : chip->nr_fixed;
	struct leaf leaf = {
		.eax = chip->version | general << 8 | chip->width << 16 |
		       NR_ARCHITECTURAL_EVENTS << 24,
		.ebx = chip->missing_events,
		.edx = fixed ? fixed | chip->width << 5 : 0,
	};

	if (chip->version >= 5) {
		leaf.ecx = BIT(fixed) - 1;
		leaf.edx |= ANY_THREAD_DEPRECATED;
	}
	return leaf;
}

static void amend_intel(const struct pmu *pmu, uint32_t index, uint32_t subleaf,
			struct leaf *leaf)
{
	const struct chip *chip = &pmu->chip;

	switch (index) {
	case LEAF_FEATURES:
		if (pmu->options.core)
			leaf->ecx |= CPUID_EXT_PDCM;
		if (chip->pebs) {
			leaf->ecx |= CPUID_EXT_DTES64;
			leaf->edx |= CPUID_DTS;
		}
		break;
	case LEAF_MORE_FEATURES:
		if (chip->core_type && !subleaf)
			leaf->edx |= FEATURE_HYBRID;
		break;
	case LEAF_PERFMON:
		*leaf = perfmon_leaf(chip);
		break;
	case LEAF_CORE_TYPE:
		if (chip->core_type)
			*leaf = (struct leaf){ .eax = chip->core_type << 24 |
						      1 };
		break;
	}
}

static void amend_amd(const struct chip *chip, uint32_t index,
		      struct leaf *leaf)
{
	if (index == LEAF_AMD_FEATURES && chip->nr_general > K7_GENERAL)
		leaf->ecx |= CPUID_EXT3_PERFCORE;
	if (index == LEAF_AMD_PERFMON && chip->version >= 2)
		*leaf = (struct leaf){ FEATURE_PERFMON_V2, chip->nr_general };
}

static struct leaf ruler(struct pmu *pmu)
{
	activity_update(pmu);
	return (struct leaf){ pmu->steps, pmu->rdmsrs, pmu->wrmsrs,
			      pmu->steps >> 32 };
}

void pmu_cpuid(CPUX86State *env, uint32_t index, uint32_t subleaf,
	       uint32_t *eax, uint32_t *ebx, uint32_t *ecx, uint32_t *edx)
{
	struct leaf leaf = { *eax, *ebx, *ecx, *edx };
	struct pmu *pmu = env->pmu;

	if (index == LEAF_RULER)
		leaf = ruler(pmu);
	else if (pmu->chip.family == FAMILY_INTEL)
		amend_intel(pmu, index, subleaf, &leaf);
	else if (pmu->chip.family == FAMILY_AMD)
		amend_amd(&pmu->chip, index, &leaf);
	*eax = leaf.eax;
	*ebx = leaf.ebx;
	*ecx = leaf.ecx;
	*edx = leaf.edx;
}
