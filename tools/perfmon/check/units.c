// SPDX-License-Identifier: MIT
/* Which units a kind of core should have, and which of them the module offers. */
#include <stdlib.h>
#include <string.h>

#include <pfmlib/api/parse.h>

#include "check/check.h"
#include "check/probe.h"
#include "check/units.h"
#include "machine/pmu.h"
#include "util/alloc.h"
#include "util/base.h"

/* This value of the front-end register selects misses in the instruction cache. */
#define FRONT_END_MISSES(umask) "event=0xc6,umask=" #umask ",frontend=0x12/u"

/* An event here is what follows "cpu/", so that none needs perf's tables. */
const struct unit units[] = {
	{ "last branches", check_branches, PFM_ROLE_LBR_SELECT,
	  .events = { "instructions/u" }, .needs_branches = true },
	{ "call stack", check_call_stack, PFM_ROLE_LBR_SELECT,
	  .events = { "instructions/u" }, .needs_branches = true,
	  .needs_filter = PFM_LBR_CALL_STACK },
	{ "precise sampling", check_precise, PFM_ROLE_PEBS_ENABLE,
	  .events = { "instructions/up" } },
	{ "exact address", check_exact, PFM_ROLE_PEBS_ENABLE,
	  .events = { "instructions/upp" } },
	{ "load latency", check_loads, PFM_ROLE_LOAD_LATENCY,
	  .events = { "mem-loads,ldlat=16/up" } },
	{ "store addresses", check_stores, PFM_ROLE_PEBS_ENABLE,
	  .events = { "mem-stores/up" } },
	{ "IBS ops", check_ibs_ops, PFM_ROLE_IBS_OP_CONTROL,
	  .events = { "cycles/upp" }, .needs_ibs = true },
	{ "IBS loads", check_ibs_loads, PFM_ROLE_IBS_OP_CONTROL,
	  .events = { "mem-loads/u" }, .needs_ibs = true },
	{ "IBS fetches", check_ibs_fetches, PFM_ROLE_IBS_FETCH_CONTROL,
	  .events = { "ibs_fetch/u" }, .needs_ibs = true },
	{ "offcore response", check_offcore, PFM_ROLE_OFFCORE_RESPONSE,
	  .events = { "LLC-loads/u" } },
	{ "front end", check_front_end, PFM_ROLE_FRONTEND,
	  .events = { FRONT_END_MISSES(3), FRONT_END_MISSES(1) } },
	{ "top-down", check_top_down, PFM_ROLE_TOPDOWN_ENABLE,
	  .events = { "topdown-retiring/u" } },
	{ "uncore", check_uncore, PFM_ROLE_UNCORE_SELECT,
	  .events = { "UNC_CLK_UNHALTED/" } },
	{},
};

/* Return: the first of the unit's events that @kind has, which the caller frees. */
static char *find_event(const struct unit *unit, unsigned int kind)
{
	for (size_t i = 0; i < MAX_CHOICES && unit->events[i]; i++) {
		char *text = xasprintf("%s/%s", pfmlib_kind_name(kind),
				       unit->events[i]);
		struct pfmlib_event event;

		if (!pfmlib_read_event(text, &event))
			return text;
		free(text);
	}
	return NULL;
}

static bool is_in_design(const struct unit *unit, unsigned int kind)
{
	const struct pfmlib_units *design = pfmlib_kind(kind)->units;
	char *event = find_event(unit, kind);
	bool found = event;

	free(event);
	if (unit->needs_branches)
		return design->lbr &&
		       !(unit->needs_filter & ~design->lbr->filters);
	/* Both makers' processors have these names, for different units. */
	if (unit->needs_ibs != pmu_is_amd())
		return false;
	if (unit->run == check_exact)
		return found && design->pebs->precision > 1;
	/* Without the unit, these names may stand for events that need none. */
	if (unit->run == check_offcore)
		return found && design->offcore[0];
	if (unit->run == check_top_down)
		return found && design->nr_topdown;
	return found;
}

/* The module has one reason for all the tests of a register, so the first shows it. */
static bool is_first_of_role(const struct unit *unit)
{
	const struct unit *first = units;

	while (strcmp(first->role, unit->role) != 0)
		first++;
	return first == unit;
}

bool unit_is_expected(const struct unit *unit, unsigned int kind)
{
	char reason[PFM_REASON_MAX];

	return is_in_design(unit, kind) ||
	       (is_first_of_role(unit) &&
		pfm_why_unavailable(unit->role, reason, sizeof(reason)) > 0);
}

void unit_check(const struct unit *unit, unsigned int kind)
{
	char reason[PFM_REASON_MAX], *event;

	if (pfm_find_kind_registers(kind, unit->role, NULL, 0) <= 0) {
		if (pfm_why_unavailable(unit->role, reason, sizeof(reason)) > 0)
			skip("%s", reason);
		skip("the module does not offer it");
	}
	event = find_event(unit, kind);
	if (!event)
		die("%s", pfm_event_reason());
	unit->run(event);
	free(event);
}
