// SPDX-License-Identifier: GPL-2.0-only
/*
 * Offcore response: SDM, "Off-core Response Performance Monitoring in the
 * Processor Core". A general counter with one of two special events counts the
 * requests and responses that a register of this unit describes.
 */
#include "models.h"
#include "qualifier.h"
#include "units.h"

/* Sandy and Ivy Bridge have these only in servers. */
#define REMOTE_SUPPLIERS GENMASK_ULL(30, 23)

static const struct pfm_qualifier first = {
	"OFFCORE_RSP_0",
	PFM_ROLE_OFFCORE_RESPONSE,
	19,
	MSR_OFFCORE_RSP_0,
	{
		[CORE_NEHALEM] = { 0xffff, { 0xb7 } },
		[CORE_WESTMERE] = { 0xffff, { 0xb7 } },
		[CORE_SANDY_BRIDGE] = { 0x3fffff8fff, { 0xb7 } },
		[CORE_HASWELL] = { 0x3fffff8fff, { 0xb7 } },
		[CORE_SKYLAKE] = { 0x3fffff8fff, { 0xb7 } },
		[CORE_ICE_LAKE] = { 0x3fffffbfff, { 0xb7 } },
		[CORE_GOLDEN_COVE] = { 0x3fffffffff, { 0x2a } },
		[CORE_REDWOOD_COVE] = { 0x3fffffffff, { 0x2a } },
		[CORE_LION_COVE] = { 0xfffffffffff, { 0x2a } },
		[CORE_SILVERMONT] = { 0x768005ffff, { 0x01b7 } },
		[CORE_KNIGHTS] = { 0x799ffbb6e7, { 0x01b7 } },
		[CORE_GOLDMONT] = { 0x760005ffbf, { 0x01b7 } },
		[CORE_GOLDMONT_PLUS] = { 0x760005ffbf, { 0x01b7 } },
		[CORE_TREMONT] = { 0x800ff0ffffff9fff, { 0x01b7 } },
		[CORE_GRACEMONT] = { 0x8003f03fffffffff, { 0x01b7 } },
		[CORE_CRESTMONT] = { 0x800ff3ffffffffff, { 0x01b7 } },
		[CORE_SKYMONT] = { 0x800ff3ffffffffff, { 0x01b7 } },
	},
};

static const struct pfm_qualifier second = {
	"OFFCORE_RSP_1",
	PFM_ROLE_OFFCORE_RESPONSE,
	31,
	MSR_OFFCORE_RSP_1,
	{
		[CORE_WESTMERE] = { 0xffff, { 0xbb } },
		[CORE_SANDY_BRIDGE] = { 0x3fffff8fff, { 0xbb } },
		[CORE_HASWELL] = { 0x3fffff8fff, { 0xbb } },
		[CORE_SKYLAKE] = { 0x3fffff8fff, { 0xbb } },
		[CORE_ICE_LAKE] = { 0x3fffffbfff, { 0xbb } },
		[CORE_GOLDEN_COVE] = { 0x3fffffffff, { 0x2b } },
		[CORE_REDWOOD_COVE] = { 0x3fffffffff, { 0x2b } },
		[CORE_LION_COVE] = { 0xfffffffffff, { 0x2b } },
		[CORE_SILVERMONT] = { 0x368005ffff, { 0x02b7 } },
		[CORE_KNIGHTS] = { 0x399ffbffe7, { 0x02b7 } },
		[CORE_GOLDMONT] = { 0x360005ffbf, { 0x02b7 } },
		[CORE_GOLDMONT_PLUS] = { 0x360005ffbf, { 0x02b7 } },
		[CORE_TREMONT] = { 0xff0ffffff9fff, { 0x02b7 } },
		[CORE_GRACEMONT] = { 0x3f03fffffffff, { 0x02b7 } },
		[CORE_CRESTMONT] = { 0xff3ffffffffff, { 0x02b7 } },
		[CORE_SKYMONT] = { 0xff3ffffffffff, { 0x02b7 } },
	},
};

static bool offcore_needs(const struct pfm_program *program, unsigned int pmc)
{
	return program->pmcs[pmc];
}

static bool offcore_prepare(struct pfm_program *program)
{
	bool used = pfm_qualifier_prepare(&first, program);

	return pfm_qualifier_prepare(&second, program) || used;
}

static void offcore_start(struct pfm_run *run)
{
	pfm_qualifier_start(&first, run->program);
	pfm_qualifier_start(&second, run->program);
}

static struct pfm_unit offcore_unit __initdata = {
	.name = "offcore response",
	.prepare = offcore_prepare,
	.needs = offcore_needs,
	.start = offcore_start,
};

const struct pfm_unit *__init pfm_offcore_detect(void)
{
	u64 absent = 0;

	if (pfm_is_model(MODEL_SANDY_BRIDGE) || pfm_is_model(MODEL_IVY_BRIDGE))
		absent = REMOTE_SUPPLIERS;
	if (!pfm_qualifier_add(&first, absent))
		return NULL;
	pfm_qualifier_add(&second, absent);
	offcore_unit.scope = pfm_is_nehalem() ? PFM_SCOPE_CORE : PFM_SCOPE_CPU;
	return &offcore_unit;
}
