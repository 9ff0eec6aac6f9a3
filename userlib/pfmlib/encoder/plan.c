// SPDX-License-Identifier: MIT
/*
 * Fit prepared events into the available registers, or say why they do not fit.
 */
#include <perfmon/pfmlib_intel_nhm.h>

#include "../base/bits.h"
#include "../base/report.h"
#include "../base/text.h"
#include "../pmu/module.h"
#include "../pmu/numbering.h"
#include "../pmu/pmu.h"
#include "assign.h"
#include "plan.h"
#include "prepare.h"
#include "refuse.h"
#include "request.h"

/* A message names no more events than this. */
#define EVENTS_SHOWN 5

/* Returns the counters whose PMD and controlling PMC are both available. */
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
	uint64_t wanted = 0, pairs = 0;
	unsigned int needed;

	if (pfmlib_is_quiet())
		return PFMLIB_ERR_NOASSIGN;
	for (uint64_t rest = shortage->events; rest; rest &= rest - 1) {
		unsigned int i = pfmlib_lowest(rest);

		wanted |= pfmlib_reach(&request->hw_events[i]);
		if (request->hw_events[i].traits & PFM_TRAIT_PAIR)
			pairs |= BIT(i);
	}
	needed = pfmlib_weight(shortage->events) + pfmlib_weight(pairs);

	add_events(&text, request, shortage->events);
	if (!shortage->counters)
		pfmlib_add(&text, " has no counter");
	else if (pfmlib_weight(shortage->counters) == 1 && !pairs)
		pfmlib_add(&text, " need the same counter, ");
	else
		pfmlib_add(&text, " need%s %u counters, but can use only ",
			   pfmlib_weight(shortage->events) == 1 ? "s" : "",
			   needed);
	add_counters(&text, shortage->counters);
	if (pairs) {
		pfmlib_add(&text, " (");
		add_events(&text, request, pairs);
		pfmlib_add(&text, " %s an even counter and the next)",
			   pfmlib_weight(pairs) == 1 ? "takes" : "each take");
	}

	wanted &= ~shortage->counters;
	if (wanted) {
		pfmlib_add(&text, ": ");
		add_counters(&text, wanted);
		pfmlib_add(&text, " %s not available",
			   pfmlib_weight(wanted) == 1 ? "is" : "are");
		pfmlib_add_causes(&text, wanted);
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

/*
 * The module cannot move a precise event to another counter. Programs that do
 * not share fill the counters from 0 up, so it is least in their way at the top.
 */
static void keep_precise_events_high(struct pfmlib_request *request)
{
	uint64_t left = usable_counters(request);

	for (unsigned int i = 0; i < request->count; i++) {
		struct pfmlib_hw_event *hw = &request->hw_events[i];

		if (!hw->precise || !(hw->counters & left))
			continue;
		hw->preferred = BIT(pfmlib_highest(hw->counters & left));
		left &= ~hw->preferred;
	}
}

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
	if (request->shares)
		keep_precise_events_high(request);
	if (!pfmlib_assign(request->hw_events, request->count,
			   usable_counters(request), &shortage))
		return explain_shortage(request, &shortage);
	return PFMLIB_SUCCESS;
}
