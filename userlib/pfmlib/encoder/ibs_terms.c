// SPDX-License-Identifier: MIT
/* The names of the two IBS units, and of the bits in their controls. */
#include <perfmon/perfmon_v2.h>

#include "../pmu/ibs.h"
#include "ibs_terms.h"

#define FETCH_NAME "ibs_fetch"
#define OP_NAME	   "ibs_op"

/* All but the last two are perf's. Those are filters that the module applies. */
const struct pfmlib_ibs_term pfmlib_ibs_terms[] = {
	{ "rand_en", PFM_EVENT_IBS_FETCH, PFM_IBS_FETCH_RANDOM, 0, "" },
	{ "l3missonly", PFM_EVENT_IBS_FETCH, PFM_IBS_FETCH_L3_MISSES,
	  IBS_CAP_L3_MISSES, "Zen 4" },
	{ "cnt_ctl", PFM_EVENT_IBS_OP, PFM_IBS_OP_COUNT_OPS, IBS_CAP_COUNT_OPS,
	  "revision C of family 0x10" },
	{ "l3missonly", PFM_EVENT_IBS_OP, PFM_IBS_OP_L3_MISSES,
	  IBS_CAP_L3_MISSES, "Zen 4" },
	{ "loads", PFM_EVENT_IBS_OP, PFM_IBS_OP_LOADS, 0, "" },
	{ "stores", PFM_EVENT_IBS_OP, PFM_IBS_OP_STORES, 0, "" },
	{},
};

void pfmlib_set_ibs(struct pfm_event_spec *spec, unsigned int unit,
		    uint64_t bits)
{
	spec->flags |= unit | PFM_EVENT_RAW | PFM_EVENT_PRECISE;
	spec->raw = bits;
}

bool pfmlib_read_ibs(struct pfm_event_spec *spec, struct pfmlib_word name)
{
	bool is_op = pfmlib_is(name, OP_NAME);

	if (!is_op && !pfmlib_is(name, FETCH_NAME))
		return false;
	pfmlib_set_ibs(spec, is_op ? PFM_EVENT_IBS_OP : PFM_EVENT_IBS_FETCH, 0);
	return true;
}

void pfmlib_add_ibs_event(struct pfmlib_text *text,
			  const struct pfm_event_spec *spec)
{
	const char *comma = "";

	pfmlib_add(text, "%s/",
		   spec->flags & PFM_EVENT_IBS_OP ? OP_NAME : FETCH_NAME);
	for (const struct pfmlib_ibs_term *t = pfmlib_ibs_terms; t->bit; t++) {
		if (!(spec->flags & t->unit) || !(spec->raw & t->bit))
			continue;
		pfmlib_add(text, "%s%s=1", comma, t->name);
		comma = ",";
	}
	pfmlib_add(text, "/");
}
