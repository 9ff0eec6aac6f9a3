/* SPDX-License-Identifier: MIT */
/*
 * The register numbers that the libpfm-3 interface fixes.
 *
 * Its programs pass the numbers from pfm_dispatch_events() straight to the
 * kernel, and have some of them built in. So these cannot change, and the
 * library has to know them when there is no module to ask.
 *
 * General counter n is PMDn, and PMCn selects its event.
 */
#ifndef PFMLIB_NUMBERING_H
#define PFMLIB_NUMBERING_H

/* The numbering has room for this many general counters, and as many fixed. */
#define MAX_COUNTERS 16

/* This one PMC controls all of Intel's fixed counters. */
#define PMC_FIXED    16
#define PMD_FIXED(n) (16 + (n))

/* Only Nehalem and Westmere have the rest. */
#define PMC_PEBS	 17
#define PMC_LATENCY	 18
#define PMC_OFFCORE_0	 19
#define PMC_UNCORE_MATCH 29
#define PMC_LBR_SELECT	 30
#define PMC_OFFCORE_1	 31

/* An uncore counter's PMC has the same number as its PMD. */
#define PMD_UNCORE_FIXED 20
#define PMD_UNCORE_FIRST 21
#define PMD_UNCORE_LAST	 28

/* Each entry of the branch stack is two PMDs: the source, then the target. */
#define PMD_LBR_TOP   31
#define PMD_LBR_FIRST 32
#define LBR_DEPTH     16

/*
 * Every number above is less than this. So the library keeps a set of its
 * registers in a uint64_t, with bit n for PMCn or PMDn. The module may have
 * registers with higher numbers, but the library never hands those out.
 */
#define NR_REGISTERS 64

_Static_assert(PMD_LBR_FIRST + 2 * LBR_DEPTH <= NR_REGISTERS,
	       "a set of registers must fit in a uint64_t");

#endif /* PFMLIB_NUMBERING_H */
