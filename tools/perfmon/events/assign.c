// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "events/assign.h"
#include "events/events.h"
#include "machine/pmu.h"
#include "machine/privilege.h"
#include "machine/registers.h"
#include "util/alloc.h"
#include "util/base.h"

/* These are the registers that were available when the module was last asked. */
static pfarg_sinfo_t registers;

/* Return: the default privilege levels and the usable registers, for libpfm3. */
static const struct pfm_event_setup *setup_for(const struct events *events)
{
	static struct pfm_event_setup setup;

	if (!setup.plm) {
		setup.plm = PFM_PLM3 | (is_privileged() ? PFM_PLM0 : 0);
		/*
		 * If the module cannot be asked, assume that all registers are
		 * free. Creating the context will report what is wrong.
		 */
		if (registers_available(&registers))
			setup.avail = &registers;
	}
	setup.flags = PFM_SETUP_SHARE |
		      (events->branches ? PFM_SETUP_BRANCHES : 0);
	return &setup;
}

/*
 * Compute the registers for the events of @set. Return: the registers, which the
 * next call overwrites, or NULL if the events do not fit.
 */
static const pfmlib_output_param_t *encode(const struct events *events,
					   unsigned int set)
{
	struct pfm_event_spec *specs = xcalloc(events->count, sizeof(*specs));
	static pfmlib_output_param_t regs;
	unsigned int count = 0;
	pfm_err_t error;

	for (size_t i = 0; i < events->count; i++)
		if (events->list[i].set == set)
			specs[count++] = events->list[i].spec;
	error = pfm_encode_events(specs, count, setup_for(events), &regs);
	free(specs);
	return error ? NULL : &regs;
}

bool events_add_if_fits(struct events *events, const char *name)
{
	struct pfm_event_spec spec;

	pmu_name();
	if (pfm_parse_event(name, &spec))
		return false;
	events_add(events, name);
	if (encode(events, 0))
		return true;
	free(events->list[--events->count].name);
	return false;
}

/* Each event group gets a set of its own. The other events fill as few as they can. */
static void split_into_sets(struct events *events)
{
	struct pfm_event_spec *ungrouped =
		xcalloc(events->count, sizeof(*ungrouped));
	unsigned int *set_of = xcalloc(events->count, sizeof(*set_of));
	unsigned int count = 0, nr_sets = 0;

	for (size_t i = 0; i < events->count; i++)
		if (!events->list[i].group)
			ungrouped[count++] = events->list[i].spec;
	if (pfm_split_events(ungrouped, count, setup_for(events), set_of,
			     &nr_sets))
		die("%s", pfm_event_reason());

	count = 0;
	for (size_t i = 0; i < events->count; i++) {
		struct event *event = &events->list[i];

		event->set = event->group ? nr_sets + event->group - 1 :
					    set_of[count++];
	}
	events->nr_sets = nr_sets + events->nr_groups;
	if (events->nr_sets > PFM_MAX_SETS)
		die("these events need %u sets, and %d is the most",
		    events->nr_sets, PFM_MAX_SETS);
	free(set_of);
	free(ungrouped);
}

static void store_set(struct events *events, unsigned int set,
		      const pfmlib_output_param_t *regs)
{
	unsigned int pmd = 0;

	for (unsigned int i = 0; i < regs->pfp_pmc_count; i++)
		*append(events->pmcs, events->nr_pmcs) = (pfarg_pmc_t){
			.reg_num = regs->pfp_pmcs[i].reg_num,
			.reg_set = set,
			.reg_value = regs->pfp_pmcs[i].reg_value,
		};
	for (size_t i = 0; i < events->count; i++)
		if (events->list[i].set == set)
			events->list[i].pmd = regs->pfp_pmds[pmd++].reg_num;
}

/* An event without :u or :k counts in every mode that we are allowed to count. */
static void apply_default_levels(struct events *events, struct event *event)
{
	unsigned int plm = setup_for(events)->plm;
	char *typed = event->name;

	if (event_is_uncore(event)) {
		events->has_uncore = true;
	} else if (!event->spec.event.plm) {
		event->spec.event.plm = plm;
		if (plm & PFM_PLM0)
			return;
		events->user_only = true;
		event->name = xasprintf("%s:u", typed);
		free(typed);
	}
}

void events_assign(struct events *events, bool multiplex)
{
	events->multiplex = multiplex;
	events->nr_sets = 1;
	if (multiplex && !encode(events, 0))
		split_into_sets(events);

	for (unsigned int set = 0; set < events->nr_sets; set++) {
		const pfmlib_output_param_t *regs = encode(events, set);

		if (!regs && multiplex)
			die("%s\nWithout the braces, they would take turns.",
			    pfm_event_reason());
		if (!regs)
			die("%s%s", pfm_event_reason(),
			    events->count > 1 ? "\nTry them in separate runs." :
						"");
		store_set(events, set, regs);
	}
	for (size_t i = 0; i < events->count; i++)
		apply_default_levels(events, &events->list[i]);
}

void events_reassign(struct events *events, int fd)
{
	pfarg_sinfo_t now = { 0 };

	if (!registers_of_context(fd, &now) ||
	    !memcmp(&now, &registers, sizeof(now)))
		return;
	registers = now;
	events->nr_pmcs = 0;
	for (size_t i = 0; i < events->count; i++)
		events->list[i].set = 0;
	events_assign(events, events->multiplex);
}
