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
	  { "OFFCORE_RSP_0", PFM_ROLE_OFFCORE_RESPONSE, MSR_OFFCORE_RSP_0,
	    .reserved = ~OFFCORE_BITS } },
	{ PMC_OFFCORE_1,
	  0xbb,
	  { "OFFCORE_RSP_1", PFM_ROLE_OFFCORE_RESPONSE, MSR_OFFCORE_RSP_1,
	    .reserved = ~OFFCORE_BITS } },
};

void pfm_offcore_prepare(struct pfm_program *program)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(offcores); i++)
		if (program->pmcs[offcores[i].pmc])
			program->units |= BIT(offcores[i].pmc);
}

/*
 * A register that is 0 matches nothing. The hardware's may hold the sibling's
 * value instead, so a counter of its event must not run.
 */
void pfm_offcore_bar_counters(struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_reg(n, program->counters & NHM_ALL_GENERAL) {
		for (unsigned int i = 0; i < ARRAY_SIZE(offcores); i++) {
			unsigned int pmc = offcores[i].pmc;

			if ((u8)program->pmcs[n] != offcores[i].code ||
			    program->pmcs[pmc] ||
			    !(pfm_pmu.avail_pmcs & BIT(pmc)))
				continue;
			program->counters &= ~BIT(n);
			program->enable &= ~BIT_ULL(n);
		}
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
