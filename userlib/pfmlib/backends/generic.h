/* SPDX-License-Identifier: MIT */
/* The events behind perf's generic names, for each core. */
#ifndef PFMLIB_GENERIC_H
#define PFMLIB_GENERIC_H

#include "../pmu/backend.h"

#pragma GCC visibility push(hidden)

extern const struct pfmlib_generic pfmlib_generic_p6;
extern const struct pfmlib_generic pfmlib_generic_architectural;
extern const struct pfmlib_generic pfmlib_generic_core2;
extern const struct pfmlib_generic pfmlib_generic_nehalem;
extern const struct pfmlib_generic pfmlib_generic_westmere;
extern const struct pfmlib_generic pfmlib_generic_sandy_bridge;
extern const struct pfmlib_generic pfmlib_generic_ivy_bridge;
extern const struct pfmlib_generic pfmlib_generic_haswell;
extern const struct pfmlib_generic pfmlib_generic_skylake;
extern const struct pfmlib_generic pfmlib_generic_ice_lake;
extern const struct pfmlib_generic pfmlib_generic_golden_cove;

extern const struct pfmlib_generic pfmlib_generic_bonnell;
extern const struct pfmlib_generic pfmlib_generic_silvermont;
extern const struct pfmlib_generic pfmlib_generic_goldmont;
extern const struct pfmlib_generic pfmlib_generic_goldmont_plus;
extern const struct pfmlib_generic pfmlib_generic_tremont;
extern const struct pfmlib_generic pfmlib_generic_gracemont;
extern const struct pfmlib_generic pfmlib_generic_crestmont;
extern const struct pfmlib_generic pfmlib_generic_skymont;

extern const struct pfmlib_generic pfmlib_generic_k8;
extern const struct pfmlib_generic pfmlib_generic_zen1;
extern const struct pfmlib_generic pfmlib_generic_zen2;
extern const struct pfmlib_generic pfmlib_generic_zen4;
extern const struct pfmlib_generic pfmlib_generic_hygon;

extern const struct pfmlib_responses pfmlib_responses_nehalem;
extern const struct pfmlib_responses pfmlib_responses_sandy_bridge;
extern const struct pfmlib_responses pfmlib_responses_sandy_bridge_client;
extern const struct pfmlib_responses pfmlib_responses_haswell;
extern const struct pfmlib_responses pfmlib_responses_broadwell;
extern const struct pfmlib_responses pfmlib_responses_skylake;
extern const struct pfmlib_responses pfmlib_responses_ice_lake_server;
extern const struct pfmlib_responses pfmlib_responses_sapphire_rapids;
extern const struct pfmlib_responses pfmlib_responses_alder_lake;
extern const struct pfmlib_responses pfmlib_responses_lunar_lake;
extern const struct pfmlib_responses pfmlib_responses_arrow_lake;
extern const struct pfmlib_responses pfmlib_responses_silvermont;
extern const struct pfmlib_responses pfmlib_responses_knights;
extern const struct pfmlib_responses pfmlib_responses_goldmont;
extern const struct pfmlib_responses pfmlib_responses_goldmont_plus;
extern const struct pfmlib_responses pfmlib_responses_tremont;
extern const struct pfmlib_responses pfmlib_responses_gracemont;
extern const struct pfmlib_responses pfmlib_responses_skymont;
extern const struct pfmlib_responses pfmlib_responses_darkmont;

#pragma GCC visibility pop

#endif /* PFMLIB_GENERIC_H */
