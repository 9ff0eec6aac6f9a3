// SPDX-License-Identifier: GPL-2.0-only
/*
 * Offcore response: SDM, "Off-core Response Performance Monitoring in the
 * Processor Core". A general counter with one of two special event codes counts
 * the requests and responses that a register of this unit describes.
 */
#include "msr.h"
#include "units.h"

#define OFFCORE_BITS GENMASK_ULL(15, 0)

/* Nehalem has the first of these registers, and Westmere has both. */
static const struct offcore {
	const char *name;
	unsigned int pmc;
	u32 msr;
	u8 code;
} offcores[] = {
	{ "OFFCORE_RSP_0", 19, MSR_OFFCORE_RSP_0, 0xb7 },
	{ "OFFCORE_RSP_1", 31, MSR_OFFCORE_RSP_1, 0xbb },
};

/* This has a bit for each element of offcores[] that the processor has. */
static unsigned long present __ro_after_init;

/* A register that is 0 matches nothing, so a program does not depend on it. */
static bool offcore_needs(const struct pfm_program *program, unsigned int pmc)
{
	return program->pmcs[pmc];
}

/*
 * Keep off the counters that have this event code. Their register is 0 in the
 * program, but the hardware's may hold the value of the core's other thread.
 */
static void disable_counters(struct pfm_program *program, u8 code)
{
	unsigned int n;

	pfm_for_each_bit(n, program->counters & pfm_x86.general) {
		if (FIELD_GET(SELECT_CODE, program->pmcs[n]) != code)
			continue;
		program->counters &= ~BIT(n);
		program->enable &= ~BIT_ULL(n);
	}
}

static bool offcore_prepare(struct pfm_program *program)
{
	bool used = false;
	unsigned int i;

	pfm_for_each_bit(i, present) {
		if (offcore_needs(program, offcores[i].pmc))
			used = true;
		else
			disable_counters(program, offcores[i].code);
	}
	return used;
}

static void offcore_start(struct pfm_run *run)
{
	unsigned int i;

	pfm_for_each_bit(i, present)
		if (offcore_needs(run->program, offcores[i].pmc))
			pfm_x86_update_msr(offcores[i].msr,
					   run->program->pmcs[offcores[i].pmc]);
}

static const struct pfm_unit offcore_unit __initconst = {
	.name = "offcore response",
	.scope = PFM_SCOPE_CORE,
	.filters_events = true,
	.prepare = offcore_prepare,
	.needs = offcore_needs,
	.start = offcore_start,
};

const struct pfm_unit *__init pfm_offcore_detect(void)
{
	unsigned int count = pfm_x86.uarch == UARCH_WESTMERE ? 2 : 1;

	if (pfm_x86.uarch == UARCH_OTHER)
		return NULL;
	for (unsigned int i = 0; i < count; i++) {
		struct pfm_reg reg = {
			.role = PFM_ROLE_OFFCORE_RESPONSE,
			.addr = offcores[i].msr,
			.reserved = ~OFFCORE_BITS,
		};

		if (!pfm_x86_msr_works(reg.addr, BIT(0)))
			continue;
		strscpy(reg.name, offcores[i].name, sizeof(reg.name));
		pfm_pmu_add_pmc(offcores[i].pmc, &reg);
		present |= BIT(i);
	}
	return present ? &offcore_unit : NULL;
}
