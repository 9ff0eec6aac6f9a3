// SPDX-License-Identifier: MIT
#include <cpuid.h>
#include <stdlib.h>
#include <string.h>

#include <perfmon/pfmlib_events.h>
#include <pfmlib/pmu/pmu.h>

#include "machine/pmu.h"
#include "util/base.h"

#define LEAF_HYPERVISOR 0x40000000

const char *pmu_name(void)
{
	static char name[128];

	if (pfm_initialize() || pfm_get_pmu_name(name, sizeof(name)))
		die("%s", pfm_event_reason());
	return name;
}

bool pmu_is_amd(void)
{
	pmu_name();
	return pfmlib_pmu.cpu.vendor == PFMLIB_AMD;
}

bool pmu_is_forced(void)
{
	const char *forced = secure_getenv("LIBPFM_FORCE_PMU");

	return forced && *forced;
}

/*
 * The signature is that of TCG, QEMU's instruction emulator. TCG has no PMU of
 * its own, so any PMU that is found there is the test machine's model.
 */
const char *pmu_emulation_note(void)
{
	unsigned int leaves, name[3];

	__cpuid(LEAF_HYPERVISOR, leaves, name[0], name[1], name[2]);
	if (memcmp(name, "TCGTCGTCGTCG", sizeof(name)) != 0)
		return NULL;
	return "This processor is emulated. Instructions, branches, loads, stores and flops are "
	       "real counts; cycles, misses, top-down and energy follow a rule; all other "
	       "hardware events are synthetic.";
}
