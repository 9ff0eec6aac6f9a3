// SPDX-License-Identifier: GPL-2.0-only
/*
 * The front-end register: SDM, "FrontEnd Retired". It says which stall of the
 * front end an instruction must have met, for a few events to count it.
 */
#include "qualifier.h"
#include "units.h"

static const struct pfm_qualifier frontend = {
	"PEBS_FRONTEND",
	PFM_ROLE_FRONTEND,
	32,
	MSR_PEBS_FRONTEND,
	{
		[CORE_SKYLAKE] = { 0x7fff17, { 0xc6 } },
		[CORE_ICE_LAKE] = { 0x7fff17, { 0xc6 } },
		[CORE_GOLDEN_COVE] = { 0x7fff1f, { 0xc6, 0x40ad, 0x04c2 } },
		[CORE_REDWOOD_COVE] = { 0x7fff1f, { 0xc6, 0x40ad, 0x04c2 } },
		[CORE_LION_COVE] = { 0x7fff1f, { 0xc6, 0x40ad, 0x04c2 } },
	},
};

static bool frontend_prepare(struct pfm_program *program)
{
	return pfm_qualifier_prepare(&frontend, program);
}

static void frontend_start(struct pfm_run *run)
{
	pfm_qualifier_start(&frontend, run->program);
}

static const struct pfm_unit frontend_unit __initconst = {
	.name = "front-end register",
	.scope = PFM_SCOPE_CPU,
	.prepare = frontend_prepare,
	.start = frontend_start,
};

const struct pfm_unit *__init pfm_frontend_detect(void)
{
	return pfm_qualifier_add(&frontend, 0) ? &frontend_unit : NULL;
}
