// SPDX-License-Identifier: MIT
/* The PMU in use, and whether it has been chosen yet. */
#include "../base/report.h"
#include "pmu.h"

struct pfmlib_pmu pfmlib_pmu;
struct pfmlib_pmu pfmlib_kinds[PFM_MAX_KINDS];
atomic_bool pfmlib_initialised;

static const char kind_names[PFM_MAX_KINDS][16] = {
	[PFM_KIND_BIG] = "cpu_core",
	[PFM_KIND_SMALL] = "cpu_atom",
	[PFM_KIND_LOW_POWER] = "cpu_lowpower",
};

pfm_err_t pfmlib_ready(void)
{
	if (pfmlib_initialised)
		return PFMLIB_SUCCESS;
	return pfmlib_fail(
		PFMLIB_ERR_NOINIT,
		"pfm_initialize() has not succeeded yet, or was libpfm4's");
}

const char *pfmlib_kind_name(unsigned int kind)
{
	return pfmlib_pmu.nr_kinds ? kind_names[kind] : "cpu";
}

int pfmlib_find_kind(struct pfmlib_word name)
{
	for (int kind = 0; kind < PFM_MAX_KINDS; kind++)
		if (pfmlib_is(name, kind_names[kind]))
			return kind;
	return -1;
}
