// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Nehalem's last branch record: a ring of the latest taken branches.
 */
#include "qemu/osdep.h"
#include "pmu.h"
#include "exec/helper-proto.h"

#define MSR_LBR_SELECT 0x1c8
#define MSR_LBR_TOP    0x1c9
#define MSR_LBR_FROM   0x680
#define MSR_LBR_TO     0x6c0

/* LBR_SELECT. A set bit suppresses. */
#define NO_KERNEL	 BIT(0)
#define NO_USER		 BIT(1)
#define NO_COND		 BIT(2)
#define NO_CALL		 BIT(3)
#define NO_CALL_INDIRECT BIT(4)
#define NO_RETURN	 BIT(5)
#define NO_JUMP_INDIRECT BIT(6)
#define NO_JUMP		 BIT(7)
#define NO_FAR		 BIT(8)
#define LBR_SELECT_BITS	 MAKE_64BIT_MASK(0, 9)

#define FROM_MISPREDICTED BIT_ULL(63)

/* By an erratum, the filters for jumps catch calls and returns too. */
static const uint16_t suppressed_by[NR_BRANCH_KINDS] = {
	[SRC_COND_BACKWARD] = NO_COND,
	[SRC_COND_FORWARD] = NO_COND,
	[SRC_CALL] = NO_CALL | NO_JUMP,
	[SRC_CALL_INDIRECT] = NO_CALL_INDIRECT | NO_JUMP_INDIRECT,
	[SRC_RETURN] = NO_RETURN | NO_JUMP_INDIRECT,
	[SRC_JUMP] = NO_JUMP,
	[SRC_JUMP_INDIRECT] = NO_JUMP_INDIRECT,
	[SRC_FAR] = NO_FAR,
};

bool lbr_enabled(const struct pmu *pmu)
{
	return pmu->chip.lbr && pmu->regs.debugctl & DEBUGCTL_LBR;
}

/* The CPU is at the branch's target, whose ring is the one that is filtered. */
void lbr_record(struct pmu *pmu, enum source kind, uint64_t from)
{
	const CPUX86State *env = &pmu->cpu->env;
	unsigned int ring = env->hflags & HF_CPL_MASK ? NO_USER : NO_KERNEL;
	struct registers *regs = &pmu->regs;
	bool mispredicted;

	if (!lbr_enabled(pmu) ||
	    qatomic_read(&pmu->core->lbr_select) & (ring | suppressed_by[kind]))
		return;

	mispredicted = kind == SRC_COND_FORWARD;
	regs->lbr_top = (regs->lbr_top + 1) % NR_LBR;
	regs->lbr_from[regs->lbr_top] = deposit64(from, 63, 1, mispredicted);
	regs->lbr_to[regs->lbr_top] = env->eip;
}

/* @offset is the branch's distance from the start of its block. */
void helper_pmu_record_branch(CPUX86State *env, uint32_t kind, uint32_t offset)
{
	lbr_record(env->pmu, kind, pmu_live(env)->block_ip + offset);
}

void lbr_access(struct pmu *pmu, struct access *access)
{
	int i;

	if (access->msr == MSR_LBR_SELECT)
		access_register(access, &pmu->core->lbr_select,
				LBR_SELECT_BITS);
	if (access->msr == MSR_LBR_TOP)
		access_register(access, &pmu->regs.lbr_top, NR_LBR - 1);

	i = access_index(access, MSR_LBR_FROM, NR_LBR);
	if (i >= 0)
		access_address(access, &pmu->regs.lbr_from[i],
			       FROM_MISPREDICTED);

	i = access_index(access, MSR_LBR_TO, NR_LBR);
	if (i >= 0)
		access_address(access, &pmu->regs.lbr_to[i], 0);
}
