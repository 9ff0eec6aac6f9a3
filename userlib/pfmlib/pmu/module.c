// SPDX-License-Identifier: MIT
/* Asking the module which counters the processor has. */
#include <perfmon/perfmon_v2.h>

#include "../../perfmon/roles.h"
#include "../base/bits.h"
#include "module.h"
#include "numbering.h"

/*
 * Finds the counters that have @role, and sets bit n of *@counters for the one
 * that is PMD(@first + n). A counter that libpfm-3 has no number for is left
 * out. Returns false if the module cannot be asked.
 */
static bool find_counters(const char *role, unsigned int first,
			  uint32_t *counters)
{
	uint16_t pmds[MAX_COUNTERS];
	int count = pfm_roles_read(role, pmds, MAX_COUNTERS);

	*counters = 0;
	for (int i = 0; i < count && i < MAX_COUNTERS; i++)
		if (pmds[i] >= first && pmds[i] < first + MAX_COUNTERS)
			*counters |= BIT(pmds[i] - first);
	return count >= 0;
}

void pfmlib_ask_module(struct pfmlib_cpu *cpu)
{
	uint32_t general, fixed;

	if (!find_counters(PFM_ROLE_GENERAL_COUNTER, 0, &general) ||
	    !find_counters(PFM_ROLE_FIXED_COUNTER, PMD_FIXED(0), &fixed))
		return;
	/* The general counters are numbered from 0, with no gaps. */
	cpu->general = pfmlib_weight(general);
	cpu->fixed = fixed;
}
