// SPDX-License-Identifier: MIT
/* Write out the registers of events that have been given their counters. */
#include "../base/bits.h"
#include "../pmu/numbering.h"
#include "../pmu/pmu.h"
#include "../pmu/x86.h"
#include "emit.h"
#include "request.h"

void pfmlib_set_reg(pfmlib_reg_t *reg, unsigned int number, uint32_t msr)
{
	*reg = (pfmlib_reg_t){ .reg_num = number,
			       .reg_addr = msr,
			       .reg_alt_addr = msr };
}

void pfmlib_add_pmc(pfmlib_output_param_t *out, unsigned int pmc, uint32_t msr,
		    uint64_t value)
{
	pfmlib_reg_t *reg = &out->pfp_pmcs[out->pfp_pmc_count++];

	pfmlib_set_reg(reg, pmc, msr);
	reg->reg_value = value;
}

void pfmlib_add_enable(const struct pfmlib_request *request,
		       pfmlib_output_param_t *out)
{
	for (unsigned int i = 0; i < request->count; i++)
		if (request->hw_events[i].pmd == 0)
			return;
	if (request->pmcs & BIT(0))
		pfmlib_add_pmc(out, 0, pfmlib_pmu.selector_msr, SEL_ENABLE);
}

static void emit_fixed(const struct pfmlib_request *request,
		       pfmlib_output_param_t *out)
{
	uint64_t control = 0;

	for (unsigned int i = 0; i < request->count; i++) {
		const struct pfmlib_hw_event *hw = &request->hw_events[i];
		unsigned int n = hw->pmd - PMD_FIXED(0);
		uint64_t field = FIXED_INTERRUPT;

		if (!(pfmlib_pmu.fixed & BIT(hw->pmd)))
			continue;
		if (hw->plm & PFM_PLM0)
			field |= FIXED_KERNEL;
		if (hw->plm & PFM_PLM3)
			field |= FIXED_USER;
		if (hw->selector & SEL_ANY_THREAD)
			field |= FIXED_ANY_THREAD;
		control |= field << n * FIXED_BITS;

		pfmlib_set_reg(&out->pfp_pmds[i], hw->pmd,
			       MSR_FIXED_COUNTER + n);
		out->pfp_pmds[i].reg_alt_addr = RDPMC_FIXED + n;
	}
	if (control)
		pfmlib_add_pmc(out, PMC_FIXED, MSR_FIXED_CONTROL, control);
}

static void emit_general(const struct pfmlib_request *request,
			 pfmlib_output_param_t *out)
{
	for (unsigned int i = 0; i < request->count; i++) {
		const struct pfmlib_hw_event *hw = &request->hw_events[i];
		uint64_t value = hw->selector | SEL_INTERRUPT | SEL_ENABLE;
		uint32_t offset = hw->pmd * pfmlib_pmu.msr_step;

		if (!(pfmlib_pmu.general & BIT(hw->pmd)))
			continue;
		if (hw->plm & PFM_PLM0)
			value |= SEL_KERNEL;
		if (hw->plm & PFM_PLM3)
			value |= SEL_USER;
		pfmlib_add_pmc(out, hw->pmd, pfmlib_pmu.selector_msr + offset,
			       value);

		pfmlib_set_reg(&out->pfp_pmds[i], hw->pmd,
			       pfmlib_pmu.counter_msr + offset);
		out->pfp_pmds[i].reg_alt_addr = hw->pmd;
	}
}

void pfmlib_emit_counters(const struct pfmlib_request *request,
			  pfmlib_output_param_t *out)
{
	out->pfp_pmd_count = request->count;
	emit_fixed(request, out);
	emit_general(request, out);
}
