// SPDX-License-Identifier: MIT
/*
 * The events behind perf's generic names, for each core.
 *
 * These are the selectors that Linux's driver programs, even where another event
 * would suit the name better, so that a name counts the same in both tools. The
 * test "names-generic" compares them with the driver's.
 */
#include "../pmu/x86.h"
#include "generic.h"

/* clang-format off */

/*
 * A cache's row has its loads, load misses, stores, store misses, prefetches and
 * prefetch misses, in that order. mem-stores follows mem-loads, and the top-down
 * names follow each other: retiring, bad speculation, front end and back end, and
 * then a part of each.
 */
#define ROW(cache)	ALIAS_CACHE(CACHE_##cache, LOADS)

/* This selects the cycles in which an event does not happen. */
#define WITHOUT(code)	((code) | SEL_INVERT | FIELD_PREP(SEL_CNT_MASK, 1))

/* The names of a last-level cache or a node that need an offcore register are in responses.c. */

const struct pfmlib_generic pfmlib_generic_p6 = { .selectors = {
	[ALIAS_BUS_CYCLES] = 0x0062,
	[ALIAS_STALLED_FRONTEND] = 0x00a2,
	[ROW(L1D)]    = 0x0043, 0x0045, 0, 0x0f29,
	[ROW(L1I)]    = 0x0080, 0x0f28,
	[ROW(LLC)]    = 0, 0, 0, 0x0025,
	[ROW(DTLB)]   = 0x0043,
	[ROW(ITLB)]   = 0x0080, 0x0085,
	[ROW(BRANCH)] = 0x00c4, 0x00c5,
} };

const struct pfmlib_generic pfmlib_generic_architectural = { .selectors = {
	[ALIAS_BUS_CYCLES] = 0x013c,
} };

const struct pfmlib_generic pfmlib_generic_core2 = { .selectors = {
	[ALIAS_BUS_CYCLES] = 0x013c,
	[ROW(L1D)]    = 0x0f40, 0x0140, 0x0f41, 0x0141, 0x104e,
	[ROW(L1I)]    = 0x0080, 0x0081,
	[ROW(LLC)]    = 0x4f29, 0x4129, 0x4f2a, 0x412a,
	[ROW(DTLB)]   = 0x0f40, 0x0208, 0x0f41, 0x0808,
	[ROW(ITLB)]   = 0x00c0, 0x1282,
	[ROW(BRANCH)] = 0x00c4, 0x00c5,
} };

#define NEHALEM_FAMILY \
	[ALIAS_BUS_CYCLES] = 0x013c, \
	[ALIAS_STALLED_FRONTEND] = WITHOUT(0x010e), \
	[ALIAS_STALLED_BACKEND] = WITHOUT(0x3fb1), \
	[ROW(L1D)]    = 0x010b, 0x0151, 0x020b, 0x0251, 0x014e, 0x024e, \
	[ROW(L1I)]    = 0x0380, 0x0280, \
	[ROW(BRANCH)] = 0x00c4, 0x03e8

const struct pfmlib_generic pfmlib_generic_nehalem = { .selectors = {
	NEHALEM_FAMILY,
	[ROW(DTLB)]   = 0x0f40, 0x0108, 0x0f41, 0x010c,
	[ROW(ITLB)]   = 0x01c0, 0x20c8,
} };

const struct pfmlib_generic pfmlib_generic_westmere = { .selectors = {
	NEHALEM_FAMILY,
	[ROW(DTLB)]   = 0x010b, 0x0108, 0x020b, 0x010c,
	[ROW(ITLB)]   = 0x01c0, 0x0185,
} };

#define SANDY_BRIDGE_FAMILY \
	[ALIAS_MEM_LOADS] = 0x01cd, 0x02cd, \
	[ALIAS_BUS_CYCLES] = 0x013c, \
	[ALIAS_STALLED_FRONTEND] = WITHOUT(0x010e), \
	[ROW(L1D)]    = 0xf1d0, 0x0151, 0xf2d0, 0x0851, 0, 0x024e, \
	[ROW(L1I)]    = 0, 0x0280, \
	[ROW(ITLB)]   = 0x1085, 0x0185, \
	[ROW(BRANCH)] = 0x00c4, 0x00c5

const struct pfmlib_generic pfmlib_generic_sandy_bridge = { .selectors = {
	SANDY_BRIDGE_FAMILY,
	[ALIAS_BRANCHES] = 0x00c4,
	[ALIAS_BRANCH_MISSES] = 0x00c5,
	[ALIAS_STALLED_BACKEND] = WITHOUT(0x01b1),
	[ROW(DTLB)]   = 0x81d0, 0x0108, 0x82d0, 0x0149,
} };

const struct pfmlib_generic pfmlib_generic_ivy_bridge = { .selectors = {
	SANDY_BRIDGE_FAMILY,
	[ROW(DTLB)]   = 0x81d0, 0x8108, 0x82d0, 0x0149,
} };

#define HASWELL_FAMILY \
	[ALIAS_MEM_LOADS] = 0x01cd, 0x82d0, \
	[ALIAS_BUS_CYCLES] = 0x013c, \
	[ROW(L1D)]    = 0x81d0, 0x0151, 0x82d0, \
	[ROW(BRANCH)] = 0x00c4, 0x00c5

const struct pfmlib_generic pfmlib_generic_haswell = { .selectors = {
	HASWELL_FAMILY,
	[ROW(L1I)]    = 0, 0x0280,
	[ROW(DTLB)]   = 0x81d0, 0x0108, 0x82d0, 0x0149,
	[ROW(ITLB)]   = 0x6085, 0x0185,
} };

const struct pfmlib_generic pfmlib_generic_skylake = { .selectors = {
	HASWELL_FAMILY,
	[ROW(L1I)]    = 0, 0x0283,
	[ROW(DTLB)]   = 0x81d0, 0x0e08, 0x82d0, 0x0e49,
	[ROW(ITLB)]   = 0x2085, 0x0e85,
} };

const struct pfmlib_generic pfmlib_generic_ice_lake = { .selectors = {
	HASWELL_FAMILY,
	[ROW(L1I)]    = 0, 0x0283,
	[ROW(DTLB)]   = 0x81d0, 0x0e08, 0x82d0, 0x0e49,
	[ROW(ITLB)]   = 0, 0x0e85,
	[ALIAS_SLOTS] = 0x0400, 0x8000, 0x8100, 0x8200, 0x8300,
} };

/* Golden Cove's also hold for Redwood Cove and Lion Cove. */
const struct pfmlib_generic pfmlib_generic_golden_cove = { .selectors = {
	[ALIAS_BUS_CYCLES] = 0x013c,
	[ROW(L1D)]    = 0x81d0, 0xe124, 0x82d0,
	[ROW(L1I)]    = 0, 0xe424,
	[ROW(DTLB)]   = 0x81d0, 0x0e12, 0x82d0, 0x0e13,
	[ROW(ITLB)]   = 0, 0x0e11,
	[ROW(BRANCH)] = 0x04c4, 0x04c5,
	[ALIAS_MEM_LOADS] = 0x01cd, 0x02cd,
	[ALIAS_MEM_LOADS_AUX] = 0x8203,
	[ALIAS_SLOTS] = 0x0400, 0x8000, 0x8100, 0x8200, 0x8300,
			0x8400, 0x8500, 0x8600, 0x8700,
} };

/* perf has no L1-dcache-load-misses here. Ours counts the lines that are filled. */
const struct pfmlib_generic pfmlib_generic_bonnell = { .selectors = {
	[ALIAS_BUS_CYCLES] = 0x013c,
	[ROW(L1D)]    = 0x2140, 0x0840, 0x2240,
	[ROW(L1I)]    = 0x0380, 0x0280,
	[ROW(LLC)]    = 0x4f29, 0x4129, 0x4f2a, 0x412a,
	[ROW(DTLB)]   = 0x2140, 0x0508, 0x2240, 0x0608,
	[ROW(ITLB)]   = 0x00c0, 0x0282,
	[ROW(BRANCH)] = 0x00c4, 0x00c5,
} };

const struct pfmlib_generic pfmlib_generic_silvermont = { .selectors = {
	[ALIAS_BUS_CYCLES] = 0x013c,
	[ROW(L1D)]    = 0, 0x0104,
	[ROW(L1I)]    = 0x0380, 0x0280,
	[ROW(DTLB)]   = 0, 0x0804,
	[ROW(ITLB)]   = 0x00c0, 0x0205 | SEL_EDGE,
	[ROW(BRANCH)] = 0x00c4, 0x00c5,
} };

#define GOLDMONT_FAMILY \
	[ALIAS_BUS_CYCLES] = 0x013c, \
	[ROW(L1D)]    = 0x81d0, 0, 0x82d0, \
	[ROW(L1I)]    = 0x0380, 0x0280, \
	[ROW(BRANCH)] = 0x00c4, 0x00c5

const struct pfmlib_generic pfmlib_generic_goldmont = { .selectors = {
	GOLDMONT_FAMILY,
	[ROW(DTLB)]   = 0x81d0, 0, 0x82d0,
	[ROW(ITLB)]   = 0x00c0, 0x0481,
} };

const struct pfmlib_generic pfmlib_generic_goldmont_plus = { .selectors = {
	GOLDMONT_FAMILY,
	[ROW(DTLB)]   = 0x81d0, 0x0e08, 0x82d0, 0x0e49,
	[ROW(ITLB)]   = 0x00c0, 0x0481,
} };

#define TREMONT_FAMILY \
	[ROW(DTLB)]   = 0x81d0, 0x0e08, 0x82d0, 0x0e49, \
	[ROW(ITLB)]   = 0, 0x0481, \
	GOLDMONT_FAMILY

const struct pfmlib_generic pfmlib_generic_tremont = { .selectors = {
	TREMONT_FAMILY,
	[ALIAS_RETIRING] = 0x00c2, 0x0673, 0x0071, 0x0074,
} };

#define GRACEMONT_FAMILY \
	[ALIAS_MEM_LOADS] = 0x05d0, 0x06d0, \
	TREMONT_FAMILY

const struct pfmlib_generic pfmlib_generic_gracemont = { .selectors = {
	GRACEMONT_FAMILY,
	[ALIAS_RETIRING] = 0x00c2, 0x0073, 0x0071, 0x0074,
} };

const struct pfmlib_generic pfmlib_generic_crestmont = { .selectors = {
	GRACEMONT_FAMILY,
	[ALIAS_RETIRING] = 0x0072, 0x0073, 0x0071, 0x0074,
} };

/* Skymont's also hold for Darkmont. */
const struct pfmlib_generic pfmlib_generic_skymont = { .selectors = {
	GRACEMONT_FAMILY,
	[ALIAS_RETIRING] = 0x02c2, 0x0073, 0x019c, 0x02a4,
} };

/* K8's hold for every AMD processor before Zen. */
const struct pfmlib_generic pfmlib_generic_k8 = { .selectors = {
	[ALIAS_CACHE_REFERENCES] = 0x077d,
	[ALIAS_CACHE_MISSES] = 0x077e,
	[ALIAS_STALLED_FRONTEND] = 0x00d0,
	[ALIAS_STALLED_BACKEND] = 0x00d1,
	[ROW(L1D)]    = 0x0040, 0x0141, 0, 0, 0x0267, 0x0167,
	[ROW(L1I)]    = 0x0080, 0x0081, 0, 0, 0x014b,
	[ROW(LLC)]    = 0x037d, 0x037e, 0x017f,
	[ROW(DTLB)]   = 0x0040, 0x0746,
	[ROW(ITLB)]   = 0x0080, 0x0385,
	[ROW(BRANCH)] = 0x00c2, 0x00c3,
	[ROW(NODE)]   = 0xb8e9, 0x98e9,
} };

/* perf has no L1-dcache-stores on Zen. Ours counts the stores that are dispatched. */
#define ZEN_CACHES \
	[ROW(L1D)]    = 0x0040, 0xc860, 0x0229, 0, 0xff5a, \
	[ROW(L1I)]    = 0x0080, 0x0081, \
	[ROW(DTLB)]   = 0xff45, 0xf045, \
	[ROW(ITLB)]   = 0x0084, 0xff85, \
	[ROW(BRANCH)] = 0x00c2, 0x00c3

const struct pfmlib_generic pfmlib_generic_zen1 = { .selectors = {
	ZEN_CACHES,
	[ALIAS_CACHE_REFERENCES] = 0xff60,
	[ALIAS_CACHE_MISSES] = 0x0964,
	[ALIAS_STALLED_FRONTEND] = 0x0287,
	[ALIAS_STALLED_BACKEND] = 0x0187,
} };

const struct pfmlib_generic pfmlib_generic_zen2 = { .selectors = {
	ZEN_CACHES,
	[ALIAS_CACHE_REFERENCES] = 0xff60,
	[ALIAS_CACHE_MISSES] = 0x0964,
	[ALIAS_STALLED_FRONTEND] = 0x00a9,
} };

const struct pfmlib_generic pfmlib_generic_zen4 = { .selectors = {
	ZEN_CACHES,
	[ALIAS_CACHE_REFERENCES] = 0xff60,
	[ALIAS_CACHE_MISSES] = 0x0964,
	[ALIAS_STALLED_FRONTEND] = 0x00a9,
	[ALIAS_REF_CYCLES] = 0x100000120,
} };

/* For the other names, Linux gives Hygon's Zen the codes of K8, which it lacks. */
const struct pfmlib_generic pfmlib_generic_hygon = { .selectors = {
	ZEN_CACHES,
} };

/* clang-format on */
