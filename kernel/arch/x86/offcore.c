// SPDX-License-Identifier: GPL-2.0-only
/*
 * Offcore response: SDM, "Off-core Response Performance Monitoring in the
 * Processor Core". An event code counts what a register of its own describes.
 */
#include "units.h"

#define OFFCORE_BITS GENMASK_ULL(15, 0)

static const struct offcore {
	unsigned int pmc;
	u8 code;
	struct pfm_reg reg;
} offcores[] = {
	{ PMC_OFFCORE_0,
	  0xb7,
	  { "OFFCORE_RSP_0", MSR_OFFCORE_RSP_0, .reserved = ~OFFCORE_BITS } },
	{ PMC_OFFCORE_1,
	  0xbb,
	  { "OFFCORE_RSP_1", MSR_OFFCORE_RSP_1, .reserved = ~OFFCORE_BITS } },
};

/*
 * An unwritten register stands for 0, which matches nothing. The hardware's may
 * hold the sibling's value, so such a counter must not run.
 */
static void bar_counters(struct pfm_program *program,
			 const struct offcore *offcore)
{
	unsigned int n;

	pfm_for_each_reg(n, program->counters & NHM_ALL_GENERAL) {
		if ((program->pmcs[n] & SELECT_CODE) == offcore->code) {
			program->counters &= ~BIT(n);
			program->enable &= ~BIT_ULL(n);
		}
	}
}

void pfm_offcore_prepare(struct pfm_program *program)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(offcores); i++) {
		const struct offcore *offcore = &offcores[i];

		if (program->pmcs[offcore->pmc])
			program->units |= BIT(offcore->pmc);
		else if (pfm_pmu.avail_pmcs & BIT(offcore->pmc))
			bar_counters(program, offcore);
	}
}

void pfm_offcore_start(const struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_reg(n, program->units & UNIT_OFFCORE)
		pfm_x86_update_msr(pfm_pmu.pmcs[n].addr, program->pmcs[n]);
}

void __init pfm_offcore_detect(bool westmere)
{
	for (unsigned int i = 0; i < (westmere ? 2 : 1); i++)
		if (pfm_x86_msr_works(offcores[i].reg.addr, BIT(0)))
			pfm_x86_add_pmc(offcores[i].pmc, &offcores[i].reg);
}
