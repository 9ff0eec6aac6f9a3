// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The last branch record: a ring of the latest taken branches. The architectural
 * one and AMD's, whose entry 0 is always the newest, are the same ring with its top
 * hidden.
 */
#include "qemu/osdep.h"
#include "lbr.h"
#include "exec/helper-proto.h"

/* The opcode and a displacement of 32 bits */
#define CALL_LENGTH 5

/* clang-format off */
static const struct {
	uint16_t suppressed_by;
	uint16_t erratum; /* Nehalem's filters for jumps catch calls and returns. */
	uint32_t recorded_by;
	uint8_t type;
} kinds[NR_BRANCH_KINDS] = {
	[SRC_COND_BACKWARD] = { NO_COND,	  0,		    CONTROL_COND,	   0 },
	[SRC_COND_FORWARD] =  { NO_COND,	  0,		    CONTROL_COND,	   0 },
	[SRC_JUMP_INDIRECT] = { NO_JUMP_INDIRECT, 0,		    CONTROL_JUMP_INDIRECT, 1 },
	[SRC_JUMP] =	      { NO_JUMP,	  0,		    CONTROL_JUMP,	   2 },
	[SRC_CALL_INDIRECT] = { NO_CALL_INDIRECT, NO_JUMP_INDIRECT, CONTROL_CALL_INDIRECT, 3 },
	[SRC_CALL] =	      { NO_CALL,	  NO_JUMP,	    CONTROL_CALL,	   4 },
	[SRC_RETURN] =	      { NO_RETURN,	  NO_JUMP_INDIRECT, CONTROL_RETURN,	   5 },
	[SRC_FAR] =	      { NO_FAR,		  0,		    CONTROL_OTHER,	   8 },
};
/* clang-format on */

static bool switched_on(const struct pmu *pmu)
{
	switch (pmu->chip.lbr_format) {
	case LBR_ARCHITECTURAL:
		return pmu->regs.lbr.control & CONTROL_ENABLE;
	case LBR_AMD:
		return pmu->regs.lbr.control & AMD_CONTROL_ENABLE;
	default:
		return pmu->regs.debugctl & DEBUGCTL_LBR;
	}
}

bool lbr_enabled(const struct pmu *pmu)
{
	return switched_on(pmu) && pmu->chip.lbr_depth &&
	       !(pmu->regs.status & STATUS_LBR_FROZEN);
}

/* The CPU is at the branch's target, whose ring is the one that is filtered. */
static bool passes_filter(const struct pmu *pmu, enum source kind)
{
	bool user = pmu->cpu->env.hflags & HF_CPL_MASK;
	unsigned int filters = kinds[kind].suppressed_by |
			       (user ? NO_USER : NO_KERNEL);
	const struct lbr *lbr = &pmu->regs.lbr;

	if (pmu->chip.lbr_format == LBR_ARCHITECTURAL)
		return lbr->control & kinds[kind].recorded_by &&
		       lbr->control & (user ? CONTROL_USER : CONTROL_KERNEL);
	if (pmu->chip.lbr_filter == LBR_FILTER_NEHALEM)
		return !(qatomic_read(&pmu->core->lbr_select) &
			 (filters | kinds[kind].erratum));
	return !(lbr->select & filters);
}

/* The newest has age 0. */
unsigned int lbr_index_by_age(const struct lbr *lbr, unsigned int age)
{
	return (lbr->top + lbr->depth - age) % lbr->depth;
}

struct lbr_entry lbr_entry_by_age(const struct pmu *pmu, unsigned int age)
{
	const struct lbr *lbr = &pmu->regs.lbr;

	if (age >= lbr->depth)
		return (struct lbr_entry){};
	return lbr->entries[lbr_index_by_age(lbr, age)];
}

void lbr_empty(struct lbr *lbr)
{
	memset(lbr->entries, 0, sizeof(lbr->entries));
	lbr->top = 0;
	lbr->timed = false;
}

/* Everything about the branch that a format may have room for. */
static uint64_t describe(struct pmu *pmu, enum source kind)
{
	uint64_t info = (uint64_t)kinds[kind].type << INFO_TYPE_SHIFT;
	uint64_t now = activity_cycles(pmu);
	struct lbr *lbr = &pmu->regs.lbr;

	if (kind == SRC_COND_FORWARD)
		info |= LBR_MISPREDICTED;
	if (lbr->timed)
		info |= INFO_CYCLES_VALID | MIN(now - lbr->time, INFO_CYCLES);
	lbr->timed = true;
	lbr->time = now;
	return info;
}

static void append(struct lbr *lbr, struct lbr_entry entry)
{
	lbr->top = (lbr->top + 1) % lbr->depth;
	lbr->entries[lbr->top] = entry;
}

/*
 * A branch is speculative if its direction or its target had to be predicted. The
 * entries that software must discard lead one byte beyond the real target.
 */
static void append_amd(struct pmu *pmu, enum source kind, uint64_t from,
		       uint64_t to)
{
	bool speculative = BIT(kind) & (ON_COND | ON_INDIRECT | ON(RETURN));
	uint64_t flags = TO_VALID | (speculative ? TO_SPECULATIVE : 0);
	uint64_t astray = (to + 1) & ~TO_FLAGS;
	struct lbr *lbr = &pmu->regs.lbr;

	if (pmu->options.lbr_noise && from & LBR_MISPREDICTED)
		append(lbr,
		       (struct lbr_entry){ from, astray | TO_SPECULATIVE });
	if (pmu->options.lbr_noise && kind == SRC_RETURN)
		append(lbr, (struct lbr_entry){ from, astray | flags |
							      TO_ERRONEOUS });
	append(lbr, (struct lbr_entry){ from, (to & ~TO_FLAGS) | flags });
}

static void push(struct pmu *pmu, enum source kind, uint64_t from, uint64_t to)
{
	enum lbr_format format = pmu->chip.lbr_format;
	uint64_t info = describe(pmu, kind);
	struct lbr *lbr = &pmu->regs.lbr;

	if (lbr_has_flags_in_from(format))
		from = (from & ~LBR_MISPREDICTED) | (info & LBR_MISPREDICTED);
	if (format == LBR_TRANSACTION_FLAGS)
		from &= ~LBR_TRANSACTION;
	if (format == LBR_TIMED)
		to = deposit64(to, TO_CYCLES_SHIFT, 16, info);
	if (format == LBR_AMD)
		append_amd(pmu, kind, from, to);
	else
		append(lbr, (struct lbr_entry){ from, to,
						info & lbr_info_bits(format) });
}

static void pop(struct lbr *lbr)
{
	lbr->entries[lbr->top] = (struct lbr_entry){};
	lbr->top = lbr_index_by_age(lbr, 1);
}

/* The CPU has just taken a branch. */
void lbr_record(struct pmu *pmu, enum source kind, uint64_t from)
{
	struct lbr *lbr = &pmu->regs.lbr;
	bool stack = lbr->select & LBR_SELECT_STACK ||
		     lbr->control & CONTROL_STACK;
	uint64_t to = pmu->cpu->env.eip;

	if (!lbr_enabled(pmu) || !passes_filter(pmu, kind))
		return;
	/* A call to the next instruction only asks for its address. */
	if (stack && kind == SRC_CALL && to == from + CALL_LENGTH)
		return;
	if (stack && kind == SRC_RETURN)
		pop(lbr);
	else
		push(pmu, kind, from, to);
}

/* @offset is the branch's distance from the start of its block. */
void helper_pmu_record_branch(CPUX86State *env, uint32_t kind, uint32_t offset)
{
	lbr_record(env->pmu, kind, pmu_live(env)->block_ip + offset);
}

/* Every halt stands for the deepest idle state. */
void lbr_halt(struct pmu *pmu)
{
	if (pmu->chip.lbr_idle_loss)
		lbr_empty(&pmu->regs.lbr);
}

void lbr_debug_exception(struct pmu *pmu)
{
	pmu->regs.lbr.control &= ~CONTROL_ENABLE;
}
