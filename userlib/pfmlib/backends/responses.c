// SPDX-License-Identifier: MIT
/*
 * The offcore responses behind perf's names LLC-* and node-*, as the newest Linux
 * has them. A row has the loads, load misses, stores, store misses, prefetches and
 * prefetch misses.
 */
#include "generic.h"

/*
 * The low byte of Nehalem's offcore register has the requests: 0x01 for reads, 0x0a
 * for writes and 0x30 for prefetches. The high byte has the responses: 0x07 for hits
 * in the L3 cache, and 0xf0 for misses. Of those, 0x50 are local and 0x20 remote.
 */
const struct pfmlib_responses pfmlib_responses_nehalem = {
	.llc = { 0xf701, 0xf001, 0xf70a, 0xf00a, 0xf730, 0xf030 },
	.node = { 0x7001, 0x2001, 0x700a, 0x200a, 0x7030, 0x2030 },
};

/* From here on, bits 15:0 are the requests, and bit 16 stands for any response. */
const struct pfmlib_responses pfmlib_responses_sandy_bridge = {
	.llc = { 0x10081, 0x3fffc00081, 0x10102, 0x3fffc00102, 0x10030,
		 0x3fffc00030 },
	.node = { 0x1fffc00081, 0x1fff800081, 0x1fffc00102, 0x1fff800102,
		  0x1fffc00030, 0x1fff800030 },
};

/* Linux's other responses have bits for remote nodes, which these registers lack. */
const struct pfmlib_responses pfmlib_responses_sandy_bridge_client = {
	.llc = { 0x10081, 0, 0x10102, 0, 0x10030 },
};

const struct pfmlib_responses pfmlib_responses_haswell = {
	.llc = { 0x10001, 0x3fb8400001, 0x10002, 0x3fb8400002 },
	.node = { 0x1f80400001, 0x1fb8000001, 0x1f80400002, 0x1fb8000002 },
};

const struct pfmlib_responses pfmlib_responses_broadwell = {
	.llc = { 0x10001, 0x1fbc000001, 0x10002, 0x1fbc000002 },
	.node = { 0x1f84000001, 0x1fb8000001, 0x1f84000002, 0x1fb8000002 },
};

const struct pfmlib_responses pfmlib_responses_skylake = {
	.llc = { 0x3fc0010001, 0x3ffc020001, 0x3fc0010002, 0x3ffc020002 },
	.node = { 0x1fc4000001, 0x1ff8000001, 0x1fc4000002, 0x1ff8000002 },
};

const struct pfmlib_responses pfmlib_responses_ice_lake_server = {
	.llc = { 0x10001, 0x3fbfc00001, 0x3f3ffc0002, 0x3f3fc00002 },
	.node = { 0x104000001, 0x730000001, 0x104000002, 0x730000002 },
};

const struct pfmlib_responses pfmlib_responses_sapphire_rapids = {
	.llc = { 0x10001, 0x3fbfc00001, 0x3f3ffc0002, 0x3f3fc00002 },
	.node = { 0x104000001, 0x730000001 },
};

/* These hold for the big cores of Alder Lake, and for all of Meteor Lake's. */
const struct pfmlib_responses pfmlib_responses_alder_lake = {
	.llc = { 0x10001, 0x3fbfc00001, 0x10002, 0x3fbfc00002 },
};

const struct pfmlib_responses pfmlib_responses_lunar_lake = {
	.llc = { 0x10001, 0x9e7fa000001, 0x10002, 0x9e7fa000002 },
};

const struct pfmlib_responses pfmlib_responses_arrow_lake = {
	.llc = { 0x10001, 0xfe7f8000001, 0x10002, 0xfe7f8000002 },
};

const struct pfmlib_responses pfmlib_responses_silvermont = {
	.llc = { 0x10001, 0, 0x10002, 0x3680000002, 0x10030, 0x3680000030 },
};

const struct pfmlib_responses pfmlib_responses_knights = {
	.llc = { 0x10001, 0, 0x10002, 0x3f81f80002, 0x10030, 0x3f81f80030 },
};

const struct pfmlib_responses pfmlib_responses_goldmont = {
	.llc = { 0x10001, 0x3600000001, 0x10002, 0x3600000002, 0x10030,
		 0x3600000030 },
};

const struct pfmlib_responses pfmlib_responses_goldmont_plus = {
	.llc = { 0x10001, 0x3600000001, 0x10002, 0x3600000002 },
};

const struct pfmlib_responses pfmlib_responses_tremont = {
	.llc = { 0x10001, 0x3f04000001, 0x10002, 0x3f04000002 },
};

const struct pfmlib_responses pfmlib_responses_gracemont = {
	.llc = { 0x10001, 0x3f84400001, 0x10002, 0x3f84400002 },
};

const struct pfmlib_responses pfmlib_responses_skymont = {
	.llc = { 0x10001, 0x13fbfc00001, 0x10002, 0x13fbfc00002 },
};

const struct pfmlib_responses pfmlib_responses_darkmont = {
	.llc = { 0x10001, 0x33fbfc00001, 0x10002, 0x33fbfc00002 },
};
