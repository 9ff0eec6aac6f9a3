// SPDX-License-Identifier: MIT
/* When the model hides some units, the counters and the other units work. */
#include "../module/support/case.h"
#include "support/units.h"

CASE(the_rest_works)
{
	int fd = counting_context(0);

	if (nr_registers(PFM_ROLE_LBR_SELECT))
		write_pmc(fd, 0, PMC_LBR, LBR_NO_KERNEL);
	if (nr_registers(PFM_ROLE_PEBS_ENABLE))
		write_pmc(fd, 0, PMC_PEBS, PEBS_ON(PMD_INSNS));
	load_on(fd, gettid());
	run_counted(fd, spin, 1000);
	EXPECT_COUNT(insns(fd), 1000 * SPIN_INSNS + COUNTED_INSNS);
}

TEST_HARNESS_MAIN
