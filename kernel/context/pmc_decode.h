/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding the register, the kinds of core and the value that a write means. */
#ifndef _PFM_CONTEXT_PMC_DECODE_H
#define _PFM_CONTEXT_PMC_DECODE_H

#include "pmu.h"

struct pfm_context;
struct pfm_set;

/**
 * struct pfm_pmc_write - a write that is being checked, and then applied
 * @set: the set that it goes to
 * @n: the PMC's number
 * @kinds: a bit for each kind of core whose program it goes to
 * @unit: the unit that the PMC belongs to, or NULL
 * @value: the user's value, with the reserved bits at their defaults
 * @privileged: true if that value needs the capability
 */
struct pfm_pmc_write {
	struct pfm_set *set;
	unsigned int n;
	unsigned int kinds;
	const struct pfm_unit *unit;
	u64 value;
	bool privileged;
};

int pfm_refuse_absent_pmc(unsigned int n, struct pfm_reason *why);
int pfm_decode_pmc_fully(const struct pfm_context *ctx,
			 struct pfm_pmc_write *write,
			 const struct pfarg_pmr *pmr, u64 *reserved,
			 struct pfm_reason *why);

/* Fill in the number, the kinds, the unit and the value of @write from @pmr. */
static inline int pfm_decode_pmc(const struct pfm_context *ctx,
				 struct pfm_pmc_write *write,
				 const struct pfarg_pmr *pmr,
				 struct pfm_reason *why)
{
	const struct pfm_reg *reg = pfm_pmc(pmr->reg_num);
	u64 reserved;

	if (!reg)
		return pfm_refuse_absent_pmc(pmr->reg_num, why);
	write->n = array_index_nospec(pmr->reg_num, pfm_pmu.nr_pmcs);
	write->unit = reg->unit;
	reserved = reg->reserved;
	if (unlikely(pfm_is_hybrid() || pmr->reg_flags || reg->unit) &&
	    pfm_decode_pmc_fully(ctx, write, pmr, &reserved, why))
		return -EINVAL;

	write->value = (pmr->reg_value & ~reserved) | (reg->dfl & reserved);
	if (pmr->reg_flags & PFM_REGFL_NO_EMUL64)
		write->value &= ~reg->interrupt;
	return 0;
}

#endif /* _PFM_CONTEXT_PMC_DECODE_H */
