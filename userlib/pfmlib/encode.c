// SPDX-License-Identifier: MIT
/* Fit prepared events into the available registers, and emit the values. */
#include <perfmon/pfmlib_intel_nhm.h>

#include "encode.h"

/* A message names no more events than this. */
#define EVENTS_SHOWN 5

/* The counters whose PMD, and whose controlling PMC, are both available. */
static uint64_t usable_counters(const struct pfmlib_request *request)
{
	uint64_t usable = (pfmlib_pmu.general | pfmlib_pmu.uncore) &
			  request->pmcs;

	if (request->pmcs & BIT(PMC_FIXED))
		usable |= pfmlib_pmu.fixed;
	return usable & request->pmds;
}

static void add_counters(struct pfmlib_text *text, uint64_t pmds)
{
	unsigned int count = pfmlib_weight(pmds);

	for (unsigned int i = 0; i < count; i++, pmds &= pmds - 1)
		pfmlib_add(text, "%sPMD%u", pfmlib_separator(i, count, " and "),
			   pfmlib_lowest(pmds));
}

static void add_events(struct pfmlib_text *text,
		       const struct pfmlib_request *request, uint64_t events)
{
	unsigned int count = pfmlib_weight(events);

	for (unsigned int i = 0; i < count && i < EVENTS_SHOWN; i++) {
		pfmlib_add(text, "%s", pfmlib_separator(i, count, " and "));
		pfmlib_add_name(text,
				request->hw_events[pfmlib_lowest(events)].spec);
		events &= events - 1;
	}
	if (events)
		pfmlib_add(text, " and %u more", pfmlib_weight(events));
}

static pfm_err_t explain_shortage(const struct pfmlib_request *request,
				  const struct pfmlib_shortage *shortage)
{
	struct pfmlib_text text = { 0 };
	uint64_t wanted = 0;

	if (pfmlib_is_quiet())
		return PFMLIB_ERR_NOASSIGN;
	for (uint64_t rest = shortage->events; rest; rest &= rest - 1)
		wanted |= request->hw_events[pfmlib_lowest(rest)].counters;

	add_events(&text, request, shortage->events);
	if (!shortage->counters)
		pfmlib_add(&text, " has no counter");
	else if (pfmlib_weight(shortage->counters) == 1)
		pfmlib_add(&text, " need the same counter, ");
	else
		pfmlib_add(&text, " need %u counters, but can use only ",
			   pfmlib_weight(shortage->events));
	add_counters(&text, shortage->counters);

	wanted &= ~shortage->counters;
	if (wanted) {
		pfmlib_add(&text, ": ");
		add_counters(&text, wanted);
		pfmlib_add(&text, " %s not available",
			   pfmlib_weight(wanted) == 1 ? "is" : "are");
	}
	return pfmlib_fail(PFMLIB_ERR_NOASSIGN, "%s", text.s);
}

static pfm_err_t check_shared(const struct pfmlib_request *request,
			      unsigned int i)
{
	const struct pfmlib_hw_event *hw = &request->hw_events[i];
	uint64_t lacking = hw->needs_pmcs & ~request->pmcs;

	if (lacking)
		return pfmlib_refuse(hw->spec, PFMLIB_ERR_NOASSIGN,
				     "it needs PMC%u, which is not available",
				     pfmlib_lowest(lacking));

	for (unsigned int j = 0; hw->shared_pmc && j < i; j++) {
		struct pfmlib_text text = { 0 };

		if (request->hw_events[j].shared_pmc != hw->shared_pmc ||
		    request->hw_events[j].shared_value == hw->shared_value)
			continue;
		add_events(&text, request, BIT(i) | BIT(j));
		return pfmlib_fail(
			PFMLIB_ERR_NOASSIGN,
			"%s need different values in the same register, PMC%u",
			text.s, hw->shared_pmc);
	}
	return PFMLIB_SUCCESS;
}

static pfm_err_t check_branches(const struct pfmlib_request *request)
{
	if (!pfmlib_pmu.branch_pmds)
		return pfmlib_fail(
			PFMLIB_ERR_NOTSUPP,
			"recording branches needs the LBR, which perfmon does not drive on %s",
			pfmlib_pmu.name);
	if (request->branch_filter & ~PFM_NHM_LBR_ALL)
		return pfmlib_fail(PFMLIB_ERR_INVAL,
				   "unknown bits 0x%x in the branch filter",
				   request->branch_filter & ~PFM_NHM_LBR_ALL);
	if (pfmlib_pmu.branch_pmcs & ~request->pmcs ||
	    pfmlib_pmu.branch_pmds & ~request->pmds)
		return pfmlib_fail(
			PFMLIB_ERR_NOASSIGN,
			"the registers that record branches are not available");
	return pfmlib_check_plm(request->branch_plm, "the branch record's");
}

/* Give each hw of @request a counter, if they all fit. */
pfm_err_t pfmlib_plan(struct pfmlib_request *request)
{
	pfm_err_t err = PFMLIB_SUCCESS;
	struct pfmlib_shortage shortage;

	for (unsigned int i = 0; !err && i < request->count; i++)
		err = check_shared(request, i);
	if (!err && request->branches)
		err = check_branches(request);
	if (err)
		return err;
	if (!pfmlib_assign(request->hw_events, request->count,
			   usable_counters(request), &shortage))
		return explain_shortage(request, &shortage);
	return PFMLIB_SUCCESS;
}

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

/* Where PMC0 enables both counters, it is needed even if it selects nothing. */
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

static void show(const struct pfmlib_request *request,
		 const pfmlib_output_param_t *out)
{
	for (unsigned int i = 0; i < out->pfp_pmc_count; i++)
		pfmlib_print("libpfm3: PMC%u (MSR 0x%llx) = 0x%llx\n",
			     out->pfp_pmcs[i].reg_num,
			     out->pfp_pmcs[i].reg_addr,
			     out->pfp_pmcs[i].reg_value);
	for (unsigned int i = 0; i < request->count; i++) {
		struct pfmlib_text name = { 0 };

		pfmlib_add_name(&name, request->hw_events[i].spec);
		pfmlib_print("libpfm3: PMD%u (MSR 0x%llx) counts %s\n",
			     out->pfp_pmds[i].reg_num,
			     out->pfp_pmds[i].reg_addr, name.s);
	}
}

pfm_err_t pfmlib_too_many(unsigned int count)
{
	return pfmlib_fail(PFMLIB_ERR_NOASSIGN,
			   "%u events are too many for the %u counters of %s",
			   count, pfmlib_support()->num_cnt, pfmlib_pmu.name);
}

/* Make @specs the hw_events of @request, and add their registers to the empty @out. */
pfm_err_t pfmlib_encode(struct pfmlib_request *request,
			const struct pfm_event_spec *specs, unsigned int count,
			pfmlib_output_param_t *out)
{
	pfm_err_t err = PFMLIB_SUCCESS;

	if (count > PFM_MAX_EVENTS)
		return pfmlib_too_many(count);
	for (unsigned int i = 0; !err && i < count; i++)
		err = pfmlib_prepare(&specs[i], request->plm,
				     &request->hw_events[i]);
	request->count = count;
	err = err ?: pfmlib_plan(request);
	if (err)
		return err;

	out->pfp_pmd_count = count;
	emit_fixed(request, out);
	emit_general(request, out);
	if (pfmlib_pmu.backend->finish)
		pfmlib_pmu.backend->finish(request, out);
	if (pfmlib_is_verbose())
		show(request, out);
	return PFMLIB_SUCCESS;
}
