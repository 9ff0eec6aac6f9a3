// SPDX-License-Identifier: MIT
#include <string.h>
#include <time.h>

#include "events/events.h"
#include "events/program.h"
#include "util/base.h"

static void create_sets(const struct events *events, int fd)
{
	pfarg_setdesc_t set = { .set_flags = PFM_SETFL_TIME_SWITCH };
	struct timespec tick;

	/* The module accepts only a multiple of the clock's resolution. */
	clock_getres(CLOCK_MONOTONIC, &tick);
	set.set_timeout = (TIME_SLICE_NS + tick.tv_nsec - 1) / tick.tv_nsec;
	set.set_timeout *= tick.tv_nsec;
	for (; set.set_id < events->nr_sets; set.set_id++)
		if (pfm_create_evtsets(fd, &set, 1))
			die("cannot multiplex: %s", pfm_reason());
}

/* Name the event in a refusal, where the PMC belongs to just one. */
static const char *name_for_pmc(const struct events *events,
				const pfarg_pmc_t *pmc)
{
	for (size_t i = 0; i < events->count; i++)
		if (events->list[i].set == pmc->reg_set &&
		    events->list[i].pmd == pmc->reg_num &&
		    events->list[i].pmd < PMD_FIXED)
			return events->list[i].name;
	return events->count == 1 ? events->list->name : "these events";
}

/*
 * The module's reason starts with the index of the array element that it refused.
 * We write one element at a time, so the index would tell the user nothing.
 */
static const char *write_reason(void)
{
	static const char element[] = "element 0: ";
	const char *reason = pfm_reason();

	if (!strncmp(reason, element, strlen(element)))
		reason += strlen(element);
	return reason;
}

void events_program(const struct events *events, int fd, bool with_uncore)
{
	uint64_t left_out = with_uncore ? 0 : events->uncore;

	if (events->nr_sets > 1)
		create_sets(events, fd);
	for (size_t i = 0; i < events->nr_pmcs; i++) {
		pfarg_pmc_t *pmc = &events->pmcs[i];

		if (!(left_out & BIT(pmc->reg_num)) &&
		    pfm_write_pmcs(fd, pmc, 1))
			die("cannot count %s: %s", name_for_pmc(events, pmc),
			    write_reason());
	}
	for (size_t i = 0; i < events->count; i++) {
		const struct event *event = &events->list[i];
		pfarg_pmd_t pmd = {
			.reg_num = event->pmd,
			.reg_set = event->set,
			.reg_value = -event->period,
			.reg_long_reset = -event->period,
			.reg_short_reset = -event->period,
			.reg_smpl_pmds = { events->branch_pmds },
			.reg_smpl_eventid = i,
		};

		if (!(left_out & BIT(event->pmd)) &&
		    pfm_write_pmds(fd, &pmd, 1))
			die("cannot count %s: %s", event->name, write_reason());
	}
}
