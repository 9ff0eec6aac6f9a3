// SPDX-License-Identifier: MIT
/* The PMU in use, and whether it has been chosen yet. */
#include "../base/report.h"
#include "pmu.h"

struct pfmlib_pmu pfmlib_pmu;
atomic_bool pfmlib_initialised;

pfm_err_t pfmlib_ready(void)
{
	if (pfmlib_initialised)
		return PFMLIB_SUCCESS;
	return pfmlib_fail(
		PFMLIB_ERR_NOINIT,
		"pfm_initialize() has not succeeded yet, or was libpfm4's");
}
