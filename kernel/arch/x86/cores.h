/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The designs of Intel's cores. Units are not architectural, so each has a
 * table of what it needs to know about these.
 */
#ifndef _PFM_X86_CORES_H
#define _PFM_X86_CORES_H

#include "x86.h"

/* Each stands also for its successors, up to the next that is listed. */
enum pfm_core {
	CORE_UNKNOWN,

	CORE_CORE2,
	CORE_NEHALEM,
	CORE_WESTMERE,
	CORE_SANDY_BRIDGE,
	CORE_HASWELL,
	CORE_SKYLAKE,
	CORE_ICE_LAKE,
	CORE_GOLDEN_COVE,
	CORE_REDWOOD_COVE,
	CORE_LION_COVE,

	CORE_BONNELL,
	CORE_SILVERMONT,
	CORE_KNIGHTS,
	CORE_GOLDMONT,
	CORE_GOLDMONT_PLUS,
	CORE_TREMONT,
	CORE_GRACEMONT,
	CORE_CRESTMONT,
	CORE_SKYMONT,

	NR_CORES
};

/* This has the design of each kind of core, if its PMU can have units at all. */
extern enum pfm_core pfm_cores[PFM_MAX_KINDS];

enum pfm_core pfm_intel_design(unsigned int kind);
void pfm_intel_find_cores(void);

static inline bool pfm_core_is_small(enum pfm_core core)
{
	return core >= CORE_BONNELL;
}

/* Nehalem and Westmere share more between a core's threads than later ones. */
static inline bool pfm_is_nehalem(void)
{
	return pfm_cores[0] == CORE_NEHALEM || pfm_cores[0] == CORE_WESTMERE;
}

static inline bool pfm_is_model(unsigned int model)
{
	return boot_cpu_data.x86 == 6 && boot_cpu_data.x86_model == model;
}

/* Return true on an Intel PMU that is new enough to have units. */
static inline bool pfm_intel_has_units(void)
{
	return pfm_x86.global.control == MSR_CORE_PERF_GLOBAL_CTRL;
}

/* These can follow "because", in the refusal of a unit. */
#define WHY_UNKNOWN_CORE "the module does not know this processor's cores"
#define WHY_NO_ANSWER	 "its MSRs do not answer: a hypervisor may be hiding them"

#endif /* _PFM_X86_CORES_H */
