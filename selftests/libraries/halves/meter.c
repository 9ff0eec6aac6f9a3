// SPDX-License-Identifier: MIT
#include <unistd.h>

#include <perfmon/meter.h>

#include "halves.h"

/* A thread that has made a mark keeps its counters, so this opens its own context. */
void use_ours(void)
{
	unsigned int count = 1;
	pfarg_pmr_t pmd;
	int fd = pfm_meter_open("inst_retired.any", 0, &pmd, &count);

	if (fd < 0)
		errx(1, "%s", pfm_meter_reason());
	if (pfm_attach(fd, 0, gettid()) || pfm_start(fd, NULL))
		errx(1, "%s", pfm_reason());
	work();
	if (pfm_read(fd, 0, PFM_RW_PMD, &pmd, sizeof(pmd)))
		errx(1, "%s", pfm_reason());
	close(fd);
	check_count("libpfmeter", (long long)pmd.reg_value);
}
