// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ibs.h"

unsigned int ibs_caps(void)
{
	return strtoul(kind_text(0, "ibs_caps") ?: "0", NULL, 0);
}

/* A unit's data registers follow its counter. */
static void write_counter(int fd, unsigned int reg, unsigned int nr_data,
			  uint64_t period)
{
	pfarg_pmd_t pmd = {
		.reg_num = reg,
		.reg_flags = PFM_REGFL_OVFL_NOTIFY,
		.reg_value = -period,
		.reg_long_reset = -period,
		.reg_short_reset = -period,
	};

	for (unsigned int n = 0; n <= nr_data; n++)
		add_register(pmd.reg_smpl_pmds, reg + n);
	must(pfm_write_pmds(fd, &pmd, 1));
}

void sample_ops(int fd, uint64_t bits, uint64_t period)
{
	write_pmc(fd, 0, PMC_OP, PFM_IBS_OP_ENABLE | bits);
	write_counter(fd, PMD_OP, nr_registers(PFM_ROLE_IBS_OP_DATA), period);
}

void sample_fetches(int fd, uint64_t bits, uint64_t period)
{
	write_pmc(fd, 0, PMC_FETCH, PFM_IBS_FETCH_ENABLE | bits);
	write_counter(fd, PMD_FETCH, nr_registers(PFM_ROLE_IBS_FETCH_DATA),
		      period);
}

void sample_bare_ops(int fd, uint64_t bits, uint64_t period)
{
	write_pmc(fd, 0, PMC_OP, PFM_IBS_OP_ENABLE | bits);
	set_period(fd, 0, PMD_OP, period, 0);
}

void count_cycles(int fd)
{
	count_event(fd, 0, PMD_CYCLES, EVENT_CYCLES);
}

/* A few periods end in the timer's interrupt, and their samples are dropped. */
bool samples_fit(uint64_t samples, uint64_t cycles, uint64_t period)
{
	uint64_t least = cycles / period * 95 / 100;
	uint64_t most = cycles / (period - SKID_MAX) + 1;

	printf("# %" PRIu64 " samples for %" PRIu64 " periods\n", samples,
	       cycles / period);
	return samples && samples >= least && samples <= most;
}
