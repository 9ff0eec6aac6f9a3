// SPDX-License-Identifier: GPL-2.0-only
/*
 * On AMD's families 0x0f to 0x14, a select with a northbridge event does not
 * use its own core's counter. It uses the one of that number in the
 * northbridge, which all cores of the node share. So only one context in a node
 * may have such events. This unit has no registers, and exists to say that.
 */
#include "amd.h"
#include "units.h"

static bool northbridge_prepare(struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_bit(n, program->counters)
		if (pfm_amd_is_northbridge(program->pmcs[n]))
			return true;
	return false;
}

static const struct pfm_unit northbridge_unit __initconst = {
	.name = "northbridge",
	.scope = PFM_SCOPE_SOCKET,
	.prepare = northbridge_prepare,
};

const struct pfm_unit *__init pfm_northbridge_detect(void)
{
	if (boot_cpu_data.x86_vendor != X86_VENDOR_AMD ||
	    boot_cpu_data.x86 < FAMILY_K8 ||
	    boot_cpu_data.x86 >= FAMILY_BULLDOZER)
		return NULL;
	for (unsigned int code = 0; code <= U8_MAX; code++)
		if (pfm_amd_is_northbridge(code))
			pfm_pmu_watch_code(code);
	return &northbridge_unit;
}
