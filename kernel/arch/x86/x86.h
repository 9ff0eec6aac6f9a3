/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What all x86 processors have in common.
 *
 * In this folder, "SDM" is volume 3 of Intel's Software Developer's Manual, and
 * "APM" is volume 2 of AMD's Architecture Programmer's Manual.
 *
 * The register numbers are libpfm's. General counter n is counter n and PMD n,
 * and its event select is PMC n. The fixed counters follow the general ones.
 * Fixed counter n is PMD 16 + n, and PMC 16 controls them all.
 */
#ifndef _PFM_X86_H
#define _PFM_X86_H

#include <linux/bitfield.h>

#include "pmu.h"

#define PMC_FIXED 16
#define PMD_FIXED 16

/*
 * These are an event select's fields: SDM, "Layout of IA32_PERFEVTSELx MSRs".
 */
#define SELECT_CODE	 GENMASK_ULL(7, 0)
#define SELECT_UMASK	 GENMASK_ULL(15, 8)
#define SELECT_USER	 BIT_ULL(16)
#define SELECT_KERNEL	 BIT_ULL(17)
#define SELECT_EDGE	 BIT_ULL(18)
#define SELECT_PIN	 BIT_ULL(19)
#define SELECT_INTERRUPT BIT_ULL(20)
#define SELECT_ANY	 BIT_ULL(21)
#define SELECT_ENABLE	 BIT_ULL(22)
#define SELECT_INVERT	 BIT_ULL(23)
#define SELECT_CMASK	 GENMASK_ULL(31, 24)

#define SELECT_EVENT (SELECT_CODE | SELECT_UMASK)
#define SELECT_RINGS (SELECT_USER | SELECT_KERNEL)
/* Users may choose these fields on every processor. */
#define SELECT_COMMON                                             \
	(SELECT_EVENT | SELECT_RINGS | SELECT_EDGE | SELECT_PIN | \
	 SELECT_ENABLE | SELECT_INVERT | SELECT_CMASK)

/**
 * struct pfm_x86_global - the MSRs that act on all of a core's counters at once
 * @control: has an enable bit for each counter
 * @status: has an overflow bit for each counter
 * @clear: clears those bits of @status that are written to it
 */
struct pfm_x86_global {
	u32 control;
	u32 status;
	u32 clear;
};

/* Units are not architectural, so they look for the cores that they know. */
enum pfm_x86_uarch {
	UARCH_OTHER,
	UARCH_NEHALEM,
	UARCH_WESTMERE,
};

/**
 * struct pfm_x86 - what x86 knows about the processor, beyond struct pfm_pmu
 * @global: the global registers, or zeroes if there are none
 * @overflow_bits: the bits of the global status that an interrupt clears
 * @general: the general counters, and so also the PMCs that are their selects
 * @freeze_bits: the bits of DEBUGCTL with which the hardware would change the
 *	global control by itself
 * @uarch: the kind of core
 * @rdpmc_unsafe: true if an erratum forbids RDPMC in user mode
 */
struct pfm_x86 {
	struct pfm_x86_global global;
	u64 overflow_bits;
	unsigned long general;
	u64 freeze_bits;
	enum pfm_x86_uarch uarch;
	bool rdpmc_unsafe;
};

extern struct pfm_x86 pfm_x86;

static inline bool pfm_x86_select_runs(u64 select)
{
	return select & SELECT_ENABLE && select & SELECT_RINGS;
}

static inline bool pfm_x86_is_kernel(u64 address)
{
	return address >= TASK_SIZE_MAX;
}

#endif /* _PFM_X86_H */
