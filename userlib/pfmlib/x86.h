/* SPDX-License-Identifier: MIT */
/* What the x86 PMUs have in common: the selector, and register numbers. */
#ifndef PFMLIB_X86_H
#define PFMLIB_X86_H

#include <stdint.h>

#define BIT(n)		       (UINT64_C(1) << (n))
#define GENMASK(high, low)     (~UINT64_C(0) >> (63 - (high)) & ~(BIT(low) - 1))
#define FIELD_GET(mask, value) (((value) & (mask)) >> __builtin_ctzll(mask))
#define FIELD_PREP(mask, value) \
	((uint64_t)(value) << __builtin_ctzll(mask) & (mask))

#define SEL_EVENT      GENMASK(7, 0)
#define SEL_UMASK      GENMASK(15, 8)
#define SEL_USER       BIT(16)
#define SEL_KERNEL     BIT(17)
#define SEL_OCC_RESET  BIT(17) /* in an uncore selector */
#define SEL_EDGE       BIT(18)
#define SEL_INTERRUPT  BIT(20)
#define SEL_ANY_THREAD BIT(21)
#define SEL_ENABLE     BIT(22)
#define SEL_INVERT     BIT(23)
#define SEL_CNT_MASK   GENMASK(31, 24)
#define SEL_EVENT_HIGH GENMASK(35, 32) /* AMD */
#define SEL_GUEST      BIT(40)	       /* AMD */
#define SEL_HOST       BIT(41)	       /* AMD */

#define SEL_CODE    (SEL_EVENT | SEL_UMASK)
#define SEL_FILTERS (SEL_EDGE | SEL_INVERT | SEL_CNT_MASK)

/* One PMC controls all of Intel's fixed counters, with four bits for each. */
#define PMC_FIXED	 16
#define PMD_FIXED(n)	 (16 + (n))
#define FIXED_KERNEL	 BIT(0)
#define FIXED_USER	 BIT(1)
#define FIXED_ANY_THREAD BIT(2)
#define FIXED_INTERRUPT	 BIT(3)
#define FIXED_BITS	 4

/* The most general counters, and fixed ones, that the numbering has room for. */
#define MAX_COUNTERS 16

#define MSR_INTEL_COUNTER  0xc1
#define MSR_INTEL_SELECTOR 0x186
#define MSR_FIXED_COUNTER  0x309
#define MSR_FIXED_CONTROL  0x38d
#define RDPMC_FIXED	   0x40000000

#endif /* PFMLIB_X86_H */
