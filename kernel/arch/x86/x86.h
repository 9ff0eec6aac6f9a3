/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the x86 processors share. "SDM" is volume 3 of Intel's Software
 * Developer's Manual, and "APM" volume 2 of AMD's Architecture Programmer's
 * Manual.
 *
 * General counter n is counter n and PMD n, and its event select is PMC n.
 * Fixed counter n follows the general ones, and is PMD 16 + n.
 */
#ifndef _PFM_X86_H
#define _PFM_X86_H

#include <linux/bitfield.h>
#include <linux/percpu.h>

#include "base/compat.h"
#include "pmu.h"

#define PMC_FIXED 16
#define PMD_FIXED 16

/* An event select: SDM, "Layout of IA32_PERFEVTSELx MSRs". */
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
/* What every processor lets a user choose. */
#define SELECT_COMMON                                             \
	(SELECT_EVENT | SELECT_RINGS | SELECT_EDGE | SELECT_PIN | \
	 SELECT_ENABLE | SELECT_INVERT | SELECT_CMASK)

/**
 * struct pfm_x86_general - a processor's general counters
 * @nr: their number
 * @width: their bits
 * @select_name: the manual's name for a select, without its number
 * @counter_name: and for a counter
 * @select_msr: the first select
 * @counter_msr: the first counter
 * @write_msr: where the first counter takes all its bits. 0 if a write takes
 *	32 and extends the sign
 * @stride: the distance to the next of each
 * @select_bits: the bits of a select that users may choose
 */
struct pfm_x86_general {
	unsigned int nr, width;
	const char *select_name, *counter_name;
	u32 select_msr, counter_msr, write_msr, stride;
	u64 select_bits;
};

/* The registers that act on all counters at once. */
struct pfm_x86_global {
	u32 control, status, clear;
};

struct pfm_x86 {
	struct pfm_x86_global global; /* zero if there are none */
	u64 overflow_bits;	      /* in the global status */
	unsigned long general;	      /* the general counters */
	unsigned long controls;	      /* the PMCs that make counters run */
	u64 freeze_bits; /* of DEBUGCTL, which tamper with the global control */
	bool rdpmc_unsafe;
};

extern struct pfm_x86 pfm_x86;

/* What this CPU's PMCs hold, while they are ours. */
DECLARE_PER_CPU(u64[PFM_NR_PMCS], pfm_x86_pmcs);

static __always_inline void pfm_x86_write_pmc(unsigned int n, u64 value)
{
	if (__this_cpu_read(pfm_x86_pmcs[n]) == value)
		return;
	__this_cpu_write(pfm_x86_pmcs[n], value);
	native_wrmsrq(pfm_pmu.pmcs[n].addr, value);
}

static inline bool pfm_x86_select_runs(u64 select)
{
	return select & SELECT_ENABLE && select & SELECT_RINGS;
}

/* Each of these fills in pfm_pmu and pfm_x86, if the processor is its own. */
bool pfm_amd_detect(void);
bool pfm_intel_detect(void);
bool pfm_nehalem_detect(void);
bool pfm_p6_detect(void);

/* claim.c */
bool pfm_x86_claim_cpu(void);
void pfm_x86_release_cpu(void);

/* detect.c */
bool pfm_x86_msr_works(u32 msr, u64 bits);

/* general.c */
void pfm_x86_add_pmc(unsigned int n, const struct pfm_reg *reg);
void pfm_x86_describe_counter(unsigned int i, unsigned int pmd,
			      const struct pfm_reg *reg, u32 read_addr,
			      u32 write_addr);
void pfm_x86_add_counter(unsigned int pmd, const struct pfm_reg *reg,
			 u32 read_addr, u32 write_addr);
void pfm_x86_add_general(const struct pfm_x86_general *general);
void pfm_x86_use_global(const struct pfm_x86_global *global);
void pfm_x86_prepare(struct pfm_program *program);
unsigned long pfm_x86_load_selects(const struct pfm_program *program);
const char *pfm_x86_privileged(unsigned int pmc, u64 value);

/* intel.c */
#define CAPABILITY_FULL_WIDTH BIT_ULL(13)
u64 pfm_intel_capabilities(void);
void pfm_intel_prepare(struct pfm_program *program);
unsigned long pfm_intel_load(const struct pfm_program *program);
const char *pfm_intel_privileged(unsigned int pmc, u64 value);

/* nmi.c */
int pfm_x86_nmi_init(void);
void pfm_x86_nmi_exit(void);
void pfm_x86_unmask_nmi(void);

/* p6.c */
void pfm_p6_use_single_enable(void);

/* uncore.c */
void pfm_uncore_exit(void);

#endif /* _PFM_X86_H */
