// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include <perfmon/perfmon.h>
#include <pfmlib/pmu/pmu.h>

#include "machine/cpus.h"
#include "machine/kinds.h"
#include "util/alloc.h"
#include "util/base.h"

const char *kind_design(unsigned int kind)
{
	static struct pfm_kind kinds[PFM_MAX_KINDS];

	if (!*kinds[kind].name)
		pfm_get_kind(kind, &kinds[kind]);
	return kinds[kind].core;
}

size_t kind_cpus(unsigned int kind, uint16_t **cpus)
{
	int count;

	*cpus = xcalloc(MAX_CPUS, sizeof(**cpus));
	count = pfm_find_kind_cpus(kind, *cpus, MAX_CPUS);
	if (count < 0)
		die("cannot find the CPUs of %s: %s", pfmlib_kind_name(kind),
		    pfm_reason());
	return count;
}

/* The module learns a CPU's kind when that first comes online, so ask again. */
unsigned int kind_of_cpu(unsigned int cpu)
{
	static bool known[MAX_CPUS];
	static uint8_t kinds[MAX_CPUS];

	if (pfmlib_nr_kinds() == 1 || known[cpu])
		return kinds[cpu];
	for_each_kind(kind, pfmlib_all_kinds()) {
		uint16_t *cpus;
		size_t count = kind_cpus(kind, &cpus);

		while (count--) {
			kinds[cpus[count]] = kind;
			known[cpus[count]] = true;
		}
		free(cpus);
	}
	return kinds[cpu];
}
