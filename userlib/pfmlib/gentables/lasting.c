// SPDX-License-Identifier: MIT
/*
 * Tables for the cores of hybrid processors, where libpfm4 has none.
 *
 * perf's tables name all of their events, but libpfm3 and libpmapi do not read
 * those. So these cores get a few events that each of them has, under Intel's
 * names. The test "names-tables" compares the codes with perf's.
 */
#include <string.h>

#include "../pmu/x86.h"
#include "gentables.h"

enum column {
	GOLDEN_COVE,
	LION_COVE,
	SMALL_CORE,
	NR_COLUMNS
};

static struct core {
	const char *name, *desc;
	enum column column;
	bool has_table;
} cores[] = {
	{ "adl_glc", "Intel Golden Cove", GOLDEN_COVE, false },
	{ "redwood_cove", "Intel Redwood Cove", GOLDEN_COVE, false },
	{ "lion_cove", "Intel Lion Cove", LION_COVE, false },
	{ "adl_grt", "Intel Gracemont", SMALL_CORE, false },
	{ "crestmont", "Intel Crestmont", SMALL_CORE, false },
	{ "skymont", "Intel Skymont", SMALL_CORE, false },
};

/* clang-format off */

/*
 * A row with a description of the event starts that event, and its mask is the
 * default. A code has the unit mask, which may have two bytes, and then the event.
 */
static const struct row {
	const char *event, *event_desc;
	const char *mask, *mask_desc;
	uint32_t codes[NR_COLUMNS];
} rows[] = {
	{ "BR_INST_RETIRED", "Branches that retired",
	  "ALL_BRANCHES",  "Of any type",                { 0x00c4, 0x000c4, 0x00c4 } },
	{ .mask = "COND",        "Conditional",          { 0x11c4, 0x111c4, 0x7ec4 } },
	{ .mask = "COND_TAKEN",  "Conditional and taken", { 0x01c4, 0x101c4, 0xfec4 } },
	{ .mask = "INDIRECT",    "Indirect",             { 0x80c4, 0x080c4, 0xebc4 } },
	{ .mask = "NEAR_CALL",   "Calls",                { 0x02c4, 0x002c4, 0xf9c4 } },
	{ .mask = "NEAR_RETURN", "Returns",              { 0x08c4, 0x008c4, 0xf7c4 } },
	{ .mask = "NEAR_TAKEN",  "Taken, and not far",   { 0x20c4, 0x020c4, 0xc0c4 } },
	{ .mask = "FAR_BRANCH",  "Far",                  { 0x40c4, 0x040c4, 0xbfc4 } },

	{ "BR_MISP_RETIRED", "Mispredicted branches that retired",
	  "ALL_BRANCHES",  "Of any type",                { 0x00c5, 0x000c5, 0x00c5 } },
	{ .mask = "COND",        "Conditional",          { 0x11c5, 0x111c5, 0x7ec5 } },
	{ .mask = "COND_TAKEN",  "Conditional and taken", { 0x01c5, 0x101c5, 0xfec5 } },
	{ .mask = "INDIRECT",    "Indirect",             { 0x80c5, 0x080c5, 0xebc5 } },
	{ .mask = "NEAR_TAKEN",  "Taken, and not far",   { 0x20c5, 0x020c5, 0x80c5 } },

	{ "INST_RETIRED", "Instructions that retired",
	  "ANY_P", "Of any type",                        { 0x00c0, 0x000c0, 0x00c0 } },
	{ "UOPS_ISSUED", "Micro-operations that were issued",
	  "ANY", "Of any type",                          { 0x01ae, 0x001ae, 0x000e } },
	{ "BACLEARS", "Times that the front end corrected a prediction",
	  "ANY", "For any branch",                       { 0x0160, 0x00160, 0x01e6 } },
	{ "DTLB_LOAD_MISSES", "Loads that missed the TLB",
	  "WALK_COMPLETED", "And whose page walk ended", { 0x0e12, 0x00e12, 0x0e08 } },
	{ "DTLB_STORE_MISSES", "Stores that missed the TLB",
	  "WALK_COMPLETED", "And whose page walk ended", { 0x0e13, 0x00e13, 0x0e49 } },
	{ "ITLB_MISSES", "Fetches that missed the TLB",
	  "WALK_COMPLETED", "And whose page walk ended", { 0x0e11, 0x00e11, 0x0e85 } },
};

/* clang-format on */

bool note_table(const struct pmu *pmu)
{
	for (size_t i = 0; i < ARRAY_SIZE(cores); i++) {
		if (!strcmp(cores[i].name, pmu->name)) {
			cores[i].has_table = true;
			return true;
		}
	}
	return false;
}

/* On a small core a mask is a list of exceptions, so none of them combine. */
static void add_row(struct pmu *pmu, const struct row *row, uint32_t code)
{
	struct event *event = &pmu->events[pmu->nr_events - 1];

	if (row->event)
		event = add_event(pmu, &(struct event){
					       .name = row->event,
					       .desc = row->event_desc,
					       .row.code = code & SEL_EVENT,
					       .row.defaults = BIT(0),
				       });
	add_mask(event,
		 &(struct mask){
			 .name = row->mask,
			 .desc = row->mask_desc,
			 .row.selector =
				 pfmlib_selector(code & SEL_EVENT, code >> 8),
			 .row.code = code >> 8,
			 .row.excludes = ~BIT(event->row.nr_masks),
		 });
}

void print_lasting(void)
{
	static struct pmu pmu;

	for (size_t i = 0; i < ARRAY_SIZE(cores); i++) {
		if (cores[i].has_table)
			continue;
		pmu.name = cores[i].name;
		pmu.desc = cores[i].desc;
		pmu.nr_events = 0;
		add_architectural(&pmu);
		for (size_t n = 0; n < ARRAY_SIZE(rows); n++)
			add_row(&pmu, &rows[n], rows[n].codes[cores[i].column]);
		print_pmu(&pmu);
	}
}
