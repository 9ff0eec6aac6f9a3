/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files for AMD's processors all need to know. */
#ifndef _PFM_X86_AMD_H
#define _PFM_X86_AMD_H

#include "x86.h"

#define FAMILY_K7	 0x06
#define FAMILY_K8	 0x0f
#define FAMILY_K10	 0x10
#define FAMILY_BULLDOZER 0x15
#define FAMILY_ZEN	 0x17
#define FAMILY_ZEN3	 0x19

/* This leaf of CPUID describes the counters and the branch stack, from Zen 4 on. */
#define LEAF_PERFMON 0x80000022

/* A select has these fields from family 0x10 on. */
#define SELECT_CODE_HIGH GENMASK_ULL(35, 32)
#define SELECT_GUEST	 BIT_ULL(40)
#define SELECT_HOST	 BIT_ULL(41)

#define SELECT_CODE_WIDE (SELECT_CODE | SELECT_CODE_HIGH)

/* The code of a northbridge event has all of these bits set. */
#define CODE_NORTHBRIDGE GENMASK_ULL(7, 5)

/* Hygon's processors are Zens. */
static inline bool pfm_is_amd(void)
{
	return boot_cpu_data.x86_vendor == X86_VENDOR_AMD ||
	       boot_cpu_data.x86_vendor == X86_VENDOR_HYGON;
}

/*
 * Before Bulldozer, a core's counters can also count the whole node's traffic.
 */
static inline bool pfm_amd_is_northbridge(u64 select)
{
	return boot_cpu_data.x86 < FAMILY_BULLDOZER &&
	       (select & CODE_NORTHBRIDGE) == CODE_NORTHBRIDGE;
}

#endif /* _PFM_X86_AMD_H */
