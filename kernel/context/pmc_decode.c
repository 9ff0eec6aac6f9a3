// SPDX-License-Identifier: GPL-2.0-only
/* Decoding the rarer writes: those with flags, to a unit, or on a hybrid. */
#include "context/pmc_decode.h"
#include "context/write.h"

int pfm_refuse_absent_pmc(unsigned int n, struct pfm_reason *why)
{
	const char *reason = NULL;

	if (n < PFM_MAX_PMCS)
		reason = pfm_pmu.pmcs[array_index_nospec(n, PFM_MAX_PMCS)]
				 .missing;
	return pfm_refuse(why, -EINVAL, "PMC%u is not available%s%s", n,
			  reason ? ", because " : "", reason ?: "");
}

/*
 * Check that the kinds of core which a write is for have the register, and add
 * up the bits that they reserve. In a sharing context, the event of a select
 * that one lacks can move to another counter.
 */
static int check_kinds(const struct pfm_context *ctx,
		       const struct pfm_pmc_write *write, u64 *reserved,
		       struct pfm_reason *why)
{
	const struct pfm_reg *reg = &pfm_pmu.pmcs[write->n];
	unsigned int kind, lacking = write->kinds & ~reg->kinds;

	if (write->kinds & ~pfm_all_kinds())
		return pfm_refuse(
			why, -EINVAL,
			"PMC%u: this processor has no core of kind %u: see /sys/kernel/perfmon/kinds",
			write->n, fls(write->kinds) - 1);
	if (lacking && (reg->unit || !pfm_shares(&ctx->common)))
		return pfm_refuse(
			why, -EINVAL,
			"PMC%u is not available on %s: name the other kinds of core with PFM_REGFL_KIND()",
			write->n, pfm_pmu.kinds[__ffs(lacking)].name);
	*reserved = 0;
	pfm_for_each_bit(kind, write->kinds)
		*reserved |= reg->reserved_on[kind];
	return 0;
}

/* Check what a plain write has no need to, and find the bits that are @reserved. */
int pfm_decode_pmc_fully(const struct pfm_context *ctx,
			 struct pfm_pmc_write *write,
			 const struct pfarg_pmr *pmr, u64 *reserved,
			 struct pfm_reason *why)
{
	const struct pfm_reg *reg = &pfm_pmu.pmcs[write->n];
	unsigned int named = pfm_kinds_in(pmr->reg_flags);
	u32 known = PFM_REGFL_KINDS |
		    (reg->interrupt ? PFM_REGFL_NO_EMUL64 : 0);
	u64 excess;

	if (pmr->reg_flags & ~known)
		return pfm_refuse(why, -EINVAL, "PMC%u does not take flags %#x",
				  write->n, pmr->reg_flags);
	write->kinds = named ?: pfm_all_kinds();
	if (check_kinds(ctx, write, reserved, why))
		return -EINVAL;

	excess = pmr->reg_value & *reserved & ~reg->dfl;
	if (excess && (named || reg->strict))
		return pfm_refuse(why, -EINVAL,
				  "PMC%u: this core's %s lacks the bits %#llx",
				  write->n, reg->name, excess);
	/* A system-wide context stays on the kind of core that its user chose. */
	if (pfm_is_hybrid() && !named && !reg->unit &&
	    !(ctx->flags & PFM_FL_SYSTEM_WIDE) &&
	    !pfm_pmu.ops.is_portable(write->n, pmr->reg_value & ~*reserved))
		return pfm_refuse(
			why, -EINVAL,
			"PMC%u: on a hybrid processor, only architectural events mean the same on every core: write this one for each kind, with PFM_REGFL_KIND()",
			write->n);
	return 0;
}
