// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "events/events.h"
#include "events/syntax.h"
#include "machine/pmu.h"
#include "machine/privilege.h"
#include "machine/registers.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/format.h"
#include "util/procfs.h"

static const struct pfm_event_setup *setup_for(const struct events *events)
{
	static struct pfm_event_setup setup;
	static pfarg_sinfo_t registers;

	if (!setup.plm) {
		setup.plm = PFM_PLM3 | (is_privileged() ? PFM_PLM0 : 0);
		/* Creating the context will say why the module cannot be had. */
		if (registers_available(&registers))
			setup.avail = &registers;
	}
	setup.flags = events->branches ? PFM_SETUP_BRANCHES : 0;
	return &setup;
}

static void add_one(struct events *events, const char *text, unsigned int group)
{
	struct event *event;
	char *spelling;

	if (events->count == PFM_MAX_LIST)
		die("there can be %d events at most", PFM_MAX_LIST);
	event = append(events->list, events->count);
	spelling = syntax_translate(text, &event->name);
	if (pfm_parse_event(spelling, &event->spec) ||
	    pfm_get_event_traits(&event->spec, &event->traits))
		die("%s\n%s", pfm_event_reason(), syntax_advice(spelling));
	event->group = group;
	free(spelling);
}

/* @text follows an opening brace. */
static void add_group(struct events *events, char *text)
{
	char *list = strsep(&text, "}"), *item;
	const char *modifiers = text + strspn(text, BLANKS);
	size_t before = events->count;

	if (*modifiers && *modifiers != ':')
		die("a comma or modifiers must follow a brace, not \"%s\"",
		    modifiers);

	events->nr_groups++;
	while ((item = syntax_next(&list))) {
		item = xasprintf("%s%s", item, modifiers);
		add_one(events, item, events->nr_groups);
		free(item);
	}
	if (events->count == before)
		die("a pair of braces has no event in it");
}

void events_add(struct events *events, const char *text)
{
	char *copy = xasprintf("%s", text), *rest = copy, *item;
	size_t before = events->count;

	pmu_name();
	while ((item = syntax_next(&rest))) {
		if (*item == '{')
			add_group(events, item + 1);
		else
			add_one(events, item, 0);
	}
	if (events->count == before)
		die("-e needs an event; see \"perfmon list\"");
	free(copy);
}

/* Return: the registers, until the next call, or NULL if they do not fit. */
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
	add_one(events, name, 0);
	if (encode(events, 0))
		return true;
	free(events->list[--events->count].name);
	return false;
}

/* Each pair of braces is a set, and the other events fill as few as they can. */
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
	while (pmd < regs->pfp_pmd_count)
		events->branch_pmds |= BIT(regs->pfp_pmds[pmd++].reg_num);
}

static void apply_default_levels(struct events *events, struct event *event)
{
	unsigned int plm = setup_for(events)->plm;
	char *typed = event->name;

	if (event_is_uncore(event)) {
		events->uncore |= event->traits.pmds;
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

static void create_sets(const struct events *events, int fd)
{
	pfarg_setdesc_t set = { .set_flags = PFM_SETFL_TIME_SWITCH };
	struct timespec tick;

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

/* Each call here writes one element, so its number says nothing. */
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

static void show_register(const char *kind, unsigned int number)
{
	char *name =
		read_line(MODULE_SYSFS "/pmu_desc/%s%u/name", kind, number);

	printf("  %s%-3u %-20s", strcmp(kind, "pmc") ? "PMD" : "PMC", number,
	       name ?: "");
	free(name);
}

void events_show(const struct events *events)
{
	for (unsigned int set = 0; set < events->nr_sets; set++) {
		printf("Set %u\n", set);
		for (size_t i = 0; i < events->count; i++) {
			const struct event *event = &events->list[i];

			if (event->set != set)
				continue;
			show_register("pmd", event->pmd);
			printf(" counts %s", event->name);
			if (event->period)
				printf(", from -%s",
				       with_commas(event->period));
			putchar('\n');
		}
		for (size_t i = 0; i < events->nr_pmcs; i++) {
			if (events->pmcs[i].reg_set != set)
				continue;
			show_register("pmc", events->pmcs[i].reg_num);
			printf(" = 0x%" PRIx64 "\n", events->pmcs[i].reg_value);
		}
	}
	if (events->user_only)
		puts(USER_ONLY_NOTE);
}

bool event_is(const struct event *event, const char *alias)
{
	struct pfm_event_traits traits;
	struct pfm_event_spec spec;

	if (event_is_uncore(event) || pfm_parse_event(alias, &spec))
		return false;
	/* Precise cycles have a selector of their own. */
	spec.flags |= event->spec.flags & PFM_EVENT_PRECISE;
	return !pfm_get_event_traits(&spec, &traits) &&
	       traits.selector == event->traits.selector;
}
