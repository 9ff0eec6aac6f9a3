// SPDX-License-Identifier: MIT
#include <perfmon/pfmlib.h> /* libpfm4's */

#include "halves.h"

#define BRANCHES_RETIRED 0xc4

void use_theirs(void)
{
	uint64_t selector = 0;
	pfm_pmu_encode_arg_t arg = { .codes = &selector, .count = 1 };
	int error = pfm_initialize();

	if (!error)
		error = pfm_get_os_event_encoding("BRANCH_INSTRUCTIONS_RETIRED",
						  PFM_PLM3, PFM_OS_NONE, &arg);
	if (error || (uint8_t)selector != BRANCHES_RETIRED)
		errx(1, "libpfm4: error %d, selector %#" PRIx64, error,
		     selector);
}
