// SPDX-License-Identifier: MIT
/*
 * The options of pfm_dispatch_events() for AMD's instruction-based sampling.
 *
 * As in libpfm-3, a unit's control gets the period. That tells the module to leave
 * the timing of samples to the hardware, and to ignore the value of the unit's PMD.
 */
#include <perfmon/perfmon_v2.h>

#include "../base/report.h"
#include "../encoder/emit.h"
#include "../encoder/plan.h"
#include "../pmu/ibs.h"
#include "../pmu/module.h"
#include "amd_ibs.h"

/* A control leaves out the lowest four bits of the period. */
#define MIN_PERIOD	16
#define MAX_PERIOD	GENMASK(19, 0)
#define MAX_LONG_PERIOD GENMASK(26, 0)

/**
 * struct unit - one of the two units, as this call knows it
 * @name: the name of its member in pfmlib_amd64_input_param_t
 * @pmc: its control
 * @pmd: its counter
 * @msr: the address of both
 * @enable: the bit of the control that starts it
 * @option: the one bit that its options may have
 * @option_bit: the bit of the control that this sets
 * @option_cap: the IBS_CAP_* that this needs, or 0
 * @long_period_cap: the one that gives it longer periods, or 0 if none does
 */
static const struct unit {
	char name[12];
	unsigned int pmc, pmd;
	uint32_t msr;
	uint64_t enable;
	unsigned int option;
	uint64_t option_bit;
	uint32_t option_cap, long_period_cap;
} fetch = {
	.name = "ibsfetch",
	.pmc = PMC_IBS_FETCH,
	.pmd = PMD_IBS_FETCH,
	.msr = MSR_IBS_FETCH,
	.enable = PFM_IBS_FETCH_ENABLE,
	.option = IBS_OPTIONS_RANDEN,
	.option_bit = PFM_IBS_FETCH_RANDOM,
}, op = {
	.name = "ibsop",
	.pmc = PMC_IBS_OP,
	.pmd = PMD_IBS_OP,
	.msr = MSR_IBS_OP,
	.enable = PFM_IBS_OP_ENABLE,
	.option = IBS_OPTIONS_UOPS,
	.option_bit = PFM_IBS_OP_COUNT_OPS,
	.option_cap = IBS_CAP_COUNT_OPS,
	.long_period_cap = IBS_CAP_LONG_PERIOD,
};

static pfm_err_t check_host(const struct unit *unit, const ibs_param_t *param)
{
	struct pfmlib_text cause = { 0 };

	if (!pfmlib_has_ibs(&pfmlib_pmu.cpu, unit->pmc)) {
		pfmlib_add_unit_cause(&cause, unit->pmc);
		return pfmlib_fail(
			PFMLIB_ERR_BADHOST,
			"%s: this %s does not offer instruction-based sampling (IBS)%s",
			unit->name, pfmlib_pmu.name, cause.s);
	}
	if (param->options & unit->option &&
	    unit->option_cap & ~pfmlib_pmu.cpu.ibs_caps)
		return pfmlib_fail(
			PFMLIB_ERR_BADHOST,
			"%s: the IBS of this %s counts only cycles, and so has no IBS_OPTIONS_UOPS",
			unit->name, pfmlib_pmu.name);
	return PFMLIB_SUCCESS;
}

static pfm_err_t check_param(const struct unit *unit, const ibs_param_t *param)
{
	unsigned int most = pfmlib_pmu.cpu.ibs_caps & unit->long_period_cap ?
				    MAX_LONG_PERIOD :
				    MAX_PERIOD;

	if (param->options & ~unit->option)
		return pfmlib_fail(PFMLIB_ERR_INVAL, "%s: unknown options 0x%x",
				   unit->name, param->options & ~unit->option);
	if (param->maxcnt < MIN_PERIOD || param->maxcnt > most)
		return pfmlib_fail(PFMLIB_ERR_INVAL,
				   "%s: maxcnt is %u, and must be from %d to %u",
				   unit->name, param->maxcnt, MIN_PERIOD, most);
	return PFMLIB_SUCCESS;
}

static pfm_err_t check_available(struct pfmlib_request *request,
				 const struct unit *unit)
{
	struct pfmlib_text cause = { 0 };

	if (pfmlib_confirm_unit(request, unit->pmc))
		return PFMLIB_SUCCESS;
	pfmlib_add_unit_cause(&cause, unit->pmc);
	return pfmlib_fail(PFMLIB_ERR_NOASSIGN,
			   "%s: it needs PMC%u, which is not available%s",
			   unit->name, unit->pmc, cause.s);
}

/* *@base receives the unit's index, which is the same among the PMCs and the PMDs. */
static pfm_err_t add_unit(struct pfmlib_request *request,
			  const struct unit *unit, const ibs_param_t *param,
			  pfmlib_output_param_t *out, uint32_t *base)
{
	pfm_err_t err = check_host(unit, param);

	err = err ?: check_param(unit, param);
	err = err ?: check_available(request, unit);
	if (err)
		return err;
	*base = out->pfp_pmc_count;
	pfmlib_add_pmc(out, unit->pmc, unit->msr,
		       unit->enable | PFM_IBS_PERIOD(param->maxcnt) |
			       (param->options ? unit->option_bit : 0));
	pfmlib_add_pmd(out, unit->pmd, unit->msr);
	return PFMLIB_SUCCESS;
}

pfm_err_t pfmlib_end_ibs_dispatch(struct pfmlib_dispatch *call,
				  const pfmlib_amd64_input_param_t *options,
				  pfmlib_output_param_t *out,
				  pfmlib_amd64_output_param_t *bases)
{
	unsigned int unknown = options->flags & ~(PFMLIB_AMD64_USE_IBSFETCH |
						  PFMLIB_AMD64_USE_IBSOP);
	bool uses_fetch = options->flags & PFMLIB_AMD64_USE_IBSFETCH;
	bool uses_op = options->flags & PFMLIB_AMD64_USE_IBSOP;
	struct pfmlib_request *request = &call->request;
	pfm_err_t err;

	if (unknown)
		return pfmlib_fail(PFMLIB_ERR_INVAL, "unknown flags 0x%x",
				   unknown);
	request->running_pmcs = (uses_fetch ? BIT(fetch.pmc) : 0) |
				(uses_op ? BIT(op.pmc) : 0);
	err = pfmlib_end_dispatch(call, out);
	if (!err && !bases)
		return pfmlib_null("the model_out that IBS needs");
	if (!err && uses_fetch)
		err = add_unit(request, &fetch, &options->ibsfetch, out,
			       &bases->ibsfetch_base);
	if (!err && uses_op)
		err = add_unit(request, &op, &options->ibsop, out,
			       &bases->ibsop_base);
	return err;
}
