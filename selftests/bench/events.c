// SPDX-License-Identifier: MIT
/* The events that both contenders count, in user mode. */
#include <err.h>

#include <perfmon/pfmlib_events.h>

#include "bench.h"

/*
 * The first of the usual events and of the others both need a general counter,
 * so that a switch between the two lists has to reprogram it.
 */
static const char *const names[][MAX_EVENTS] = {
	[USUAL_EVENTS] = { "branches", "instructions", "cycles",
			   "branch-misses" },
	[OTHER_EVENTS] = { "cache-misses", "cache-references", "iTLB-misses",
			   "L1-icache-misses" },
	[INSTRUCTIONS] = { "instructions" },
};

struct events choose_events(enum event_list list, unsigned int count)
{
	struct events events = { .count = count };
	struct pfm_event_spec specs[MAX_EVENTS];
	struct pfm_event_traits traits;
	static pfmlib_output_param_t regs;

	for (unsigned int i = 0; i < count; i++) {
		if (pfm_parse_event(names[list][i], &specs[i]) ||
		    pfm_get_event_traits(&specs[i], &traits))
			errx(2, "%s", pfm_event_reason());
		events.selectors[i] = traits.selector;
	}
	if (pfm_encode_events(specs, count, NULL, &regs))
		errx(2, "%s", pfm_event_reason());

	events.nr_pmcs = regs.pfp_pmc_count;
	for (unsigned int i = 0; i < events.nr_pmcs; i++) {
		events.pmcs[i].reg_num = regs.pfp_pmcs[i].reg_num;
		events.pmcs[i].reg_value = regs.pfp_pmcs[i].reg_value;
	}
	for (unsigned int i = 0; i < count; i++)
		events.pmds[i].reg_num = regs.pfp_pmds[i].reg_num;
	return events;
}
