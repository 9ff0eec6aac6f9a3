/* SPDX-License-Identifier: MIT */
/*
 * The registers of AMD's instruction-based sampling (IBS). It has one unit that
 * follows a fetch, and one that follows an op. See Documentation/amd.md.
 */
#ifndef PFMLIB_PMU_IBS_H
#define PFMLIB_PMU_IBS_H

#include <perfmon/perfmon_v2.h>

#include "../base/bits.h"
#include "cpu.h"
#include "numbering.h"

/* These are the capabilities, in EAX of CPUID leaf 0x8000001b. */
#define IBS_CAP_VALID	       BIT(0) /* the other bits mean something */
#define IBS_CAP_FETCH	       BIT(1)
#define IBS_CAP_OP	       BIT(2)
#define IBS_CAP_COUNT_OPS      BIT(4)
#define IBS_CAP_BRANCH_TARGET  BIT(5)
#define IBS_CAP_LONG_PERIOD    BIT(6)
#define IBS_CAP_L3_MISSES      BIT(11)
#define IBS_CAP_LATENCY_FILTER BIT(12)

/* The first processors with IBS have only these, and lack that leaf. */
#define IBS_CAPS_FIRST (IBS_CAP_VALID | IBS_CAP_FETCH | IBS_CAP_OP)

/* The data registers of a unit follow its control, here as among the PMDs. */
#define MSR_IBS_FETCH 0xc0011030
#define MSR_IBS_OP    0xc0011033

#define IBS_FETCH_PMDS GENMASK(PMD_IBS_OP - 1, PMD_IBS_FETCH)
#define IBS_OP_PMDS    GENMASK(PMD_IBS_TARGET - 1, PMD_IBS_OP)

/* With one of these bits in its control, the op unit keeps only accesses to memory. */
#define IBS_ACCESSES (PFM_IBS_OP_LOADS | PFM_IBS_OP_STORES)

/* Tells whether a processor has the unit whose control is @pmc. */
static inline bool pfmlib_has_ibs(const struct pfmlib_cpu *cpu,
				  unsigned int pmc)
{
	return cpu->ibs_caps & (pmc == PMC_IBS_OP ? IBS_CAP_OP : IBS_CAP_FETCH);
}

#endif /* PFMLIB_PMU_IBS_H */
