// SPDX-License-Identifier: GPL-2.0-only
/* A qualifier that is 0 matches nothing, so a program does not depend on it. */
#include "msr.h"
#include "qualifier.h"

static void __init add(const struct pfm_qualifier *qualifier,
		       const struct pfm_qualifies *on,
		       const struct pfm_reg *reg)
{
	pfm_pmu_add_pmc(qualifier->pmc, reg);
	for (unsigned int i = 0; i < ARRAY_SIZE(on->events) && on->events[i];
	     i++)
		pfm_pmu_watch_code(FIELD_GET(SELECT_CODE, on->events[i]));
}

/*
 * Add the register to each kind of core that has it, less any @absent_bits that
 * this model lacks. Return false if none has it.
 */
bool __init pfm_qualifier_add(const struct pfm_qualifier *qualifier,
			      u64 absent_bits)
{
	const char *why_not = NULL;

	pfm_for_each_kind(kind) {
		const struct pfm_qualifies *on =
			&qualifier->on[pfm_cores[kind]];
		u64 bits = on->bits & ~absent_bits;
		struct pfm_reg reg = {
			.role = qualifier->role,
			.addr = qualifier->msr,
			.kinds = BIT(kind),
			.strict = !pfm_is_nehalem(),
			.reserved = ~bits,
		};

		strscpy(reg.name, qualifier->name, sizeof(reg.name));
		if (pfm_cores[kind] == CORE_UNKNOWN)
			why_not = WHY_UNKNOWN_CORE;
		else if (bits && pfm_x86_msr_works_on(kind, reg.addr, BIT(0)))
			add(qualifier, on, &reg);
		else if (bits)
			why_not = WHY_NO_ANSWER;
	}
	if (pfm_pmc(qualifier->pmc))
		return true;
	if (why_not && pfm_intel_has_units())
		pfm_pmu_miss_pmc(qualifier->pmc, qualifier->role, why_not);
	return false;
}

static bool is_among(u64 select, const struct pfm_qualifies *on)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(on->events) && on->events[i];
	     i++)
		if ((select & (on->events[i] | SELECT_CODE)) == on->events[i])
			return true;
	return false;
}

/*
 * Return true if a program needs the register. Otherwise keep off the counters
 * whose events depend on it, because the hardware's may hold anybody's value.
 */
bool pfm_qualifier_prepare(const struct pfm_qualifier *qualifier,
			   struct pfm_program *program)
{
	const struct pfm_qualifies *on =
		&qualifier->on[pfm_cores[program->kind]];
	unsigned int n;

	if (!pfm_pmu.pmcs[qualifier->pmc].role)
		return false;
	if (program->pmcs[qualifier->pmc])
		return true;
	pfm_for_each_bit(n, program->counters & pfm_x86.general) {
		if (!is_among(program->pmcs[n], on))
			continue;
		program->counters &= ~BIT(n);
		program->enable &= ~BIT_ULL(n);
	}
	return false;
}

void pfm_qualifier_start(const struct pfm_qualifier *qualifier,
			 const struct pfm_program *program)
{
	if (pfm_pmu.pmcs[qualifier->pmc].role && program->pmcs[qualifier->pmc])
		pfm_x86_update_msr(qualifier->msr,
				   program->pmcs[qualifier->pmc]);
}
