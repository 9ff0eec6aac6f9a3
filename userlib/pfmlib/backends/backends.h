/* SPDX-License-Identifier: MIT */
/* The types of PMU that the library knows. */
#ifndef PFMLIB_BACKENDS_H
#define PFMLIB_BACKENDS_H

#include "../pmu/backend.h"

#pragma GCC visibility push(hidden)

/* These are in p6.c. */
extern struct pfmlib_backend pfmlib_ppro, pfmlib_pii, pfmlib_p6, pfmlib_pm;

/* These are in core.c. */
extern struct pfmlib_backend pfmlib_coreduo, pfmlib_core, pfmlib_atom;

/* These are in nehalem.c. */
extern struct pfmlib_backend pfmlib_nehalem, pfmlib_westmere;

/* This one, for every later Intel processor, is in intel_models.c. */
extern struct pfmlib_backend pfmlib_intel;

/* This one is in amd.c. */
extern struct pfmlib_backend pfmlib_amd;

#pragma GCC visibility pop

#endif /* PFMLIB_BACKENDS_H */
