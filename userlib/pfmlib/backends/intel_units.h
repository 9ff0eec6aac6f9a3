/* SPDX-License-Identifier: MIT */
/* What each of Intel's cores has besides counters. */
#ifndef PFMLIB_INTEL_UNITS_H
#define PFMLIB_INTEL_UNITS_H

#include "../pmu/units.h"

#pragma GCC visibility push(hidden)

extern const struct pfmlib_units pfmlib_units_core2;
extern const struct pfmlib_units pfmlib_units_bonnell;
extern const struct pfmlib_units pfmlib_units_nehalem;
extern const struct pfmlib_units pfmlib_units_westmere;
extern const struct pfmlib_units pfmlib_units_sandy_bridge;
extern const struct pfmlib_units pfmlib_units_haswell;
extern const struct pfmlib_units pfmlib_units_skylake;
extern const struct pfmlib_units pfmlib_units_ice_lake;
extern const struct pfmlib_units pfmlib_units_golden_cove;
extern const struct pfmlib_units pfmlib_units_redwood_cove;
extern const struct pfmlib_units pfmlib_units_lion_cove;
extern const struct pfmlib_units pfmlib_units_silvermont;
extern const struct pfmlib_units pfmlib_units_goldmont;
extern const struct pfmlib_units pfmlib_units_goldmont_plus;
extern const struct pfmlib_units pfmlib_units_tremont;
extern const struct pfmlib_units pfmlib_units_gracemont;
extern const struct pfmlib_units pfmlib_units_crestmont;
extern const struct pfmlib_units pfmlib_units_unknown;

#pragma GCC visibility pop

#endif /* PFMLIB_INTEL_UNITS_H */
