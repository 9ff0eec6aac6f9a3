// SPDX-License-Identifier: MIT
#include <string.h>
#include <unistd.h>

#include <pfmlib/pmu/numbering.h>

#include "events/assign.h"
#include "record/branch_filter.h"
#include "record/memory.h"
#include "record/sampling.h"
#include "util/base.h"

#define DEFAULT_FREQUENCY 4000

/*
 * The module finds the period for a frequency. Its first guess assumes one of
 * these rates, in events per second. The first is for an event that occurs at
 * about the clock rate whenever the CPU is busy.
 */
#define STEADY_RATE 1000000000
#define OTHER_RATE  10000000

/* At this precision, a sample has the address of the instruction itself. */
#define EXACT 2

/* All events' names must fit in one of perf's records. */
#define MAX_NAME 1024

static uint64_t first_period(const struct event *event)
{
	bool steady = event_uses_ibs(event) || event_is(event, "cycles") ||
		      event_is(event, "ref-cycles") ||
		      event_is(event, "instructions");

	/* An odd period is less likely to keep step with a loop. */
	return (steady ? STEADY_RATE : OTHER_RATE) / event->frequency | 1;
}

static void choose_rate(const struct record_options *o, struct event *event)
{
	if (event->wishes.period || event->wishes.frequency) {
		event->period = event->wishes.period;
		event->frequency = event->wishes.frequency;
	} else if (o->period) {
		event->period = o->period;
	} else {
		event->frequency = o->frequency ?: DEFAULT_FREQUENCY;
	}
	if (event->frequency)
		event->period = first_period(event);
}

/* All kinds of core of one processor agree on this. */
static bool has_exact_addresses(void)
{
	const struct pfmlib_pebs *pebs = pfmlib_kind(0)->units->pebs;

	return pfmlib_pmu.ibs || (pebs && pebs->precision >= EXACT);
}

static void prepare_sampled(struct record_options *o, struct event *event)
{
	bool needs_address = o->mem &&
			     event_traits(event)->flags & PFM_TRAIT_ADDRESS;

	if (event_precision(event) == EXACT && !has_exact_addresses() &&
	    event_set_precision(event, 1))
		warnx("%s is sampled as with :p, because this processor records only the next instruction's address",
		      event->name);
	if ((o->precise || needs_address) && !event_precision(event) &&
	    !event_set_precision(event, 1))
		die("%s", pfm_event_reason());
	choose_rate(o, event);
}

/* Return: the precision to which an event is raised, as far as that is possible. */
static unsigned int hoped_precision(const struct record_options *o,
				    const struct event *event)
{
	if (!event->period)
		return 0;
	if (!has_exact_addresses())
		return event->wishes.most_precise;
	if (event->wishes.most_precise)
		return MAX_PRECISION;
	return o->precise || (o->mem && event_precision(event)) ? EXACT : 0;
}

/*
 * Each step may confine an event to fewer counters. So all take one step before any
 * takes the next, and an event stays where it is if the list would no longer fit.
 */
static void raise_precisions(struct record_options *o)
{
	struct events *events = &o->recording.events;

	for (unsigned int step = 1; step <= MAX_PRECISION; step++)
		for (size_t i = 0; i < events->count; i++) {
			struct event *event = &events->list[i], before = *event;

			if (step > event_precision(event) &&
			    step <= hoped_precision(o, event) &&
			    event_set_precision(event, step) &&
			    !events_fit(events))
				*event = before;
		}
}

static void check_event(const struct event *event)
{
	if (event_is_uncore(event))
		die("%s belongs to a whole socket, and to no code: count it with \"perfmon stat -a\"",
		    event->name);
	if (strlen(event->name) > MAX_NAME)
		die("an event's name has at most %d bytes in a recording, and \"%.20s...\" has %zu",
		    MAX_NAME, event->name, strlen(event->name));
}

/* With :S on the first event in braces, the others there are only counted. */
static void add_followers(struct event *leader, const struct event *end)
{
	for (struct event *event = leader + 1;
	     leader->group && event < end && event->group == leader->group;
	     event++) {
		event->wishes.with_counts = true;
		event_set_precision(event, 0);
		if (event_uses_ibs(event))
			die("%s needs IBS, which cannot count: put it first in the braces",
			    event->name);
		leader->nr_followers++;
	}
}

static void prepare_events(struct record_options *o)
{
	struct events *events = &o->recording.events;
	const struct event *end = events->list + events->count;

	for (size_t i = 0; i < events->count; i++)
		check_event(&events->list[i]);
	for (struct event *event = events->list; event < end;
	     event += 1 + event->nr_followers) {
		prepare_sampled(o, event);
		if (!event->wishes.with_counts)
			continue;
		if (event->group && event > events->list &&
		    event[-1].group == event->group)
			die("%s: put :S after the braces, or on the first event in them",
			    event->name);
		o->recording.with_counts = true;
		add_followers(event, end);
	}
}

/* Neither the top-down counters can overflow, nor that of the slots beside them. */
static void check_top_down(const struct events *events, unsigned int kind)
{
	uint64_t parts = pfmlib_kind(kind)->topdown, used = 0;

	for (size_t i = 0; i < events->count; i++)
		if (event_kinds(&events->list[i]) & BIT(kind))
			used |= counter_mask(events->list[i].pmds[kind]);
	for (size_t i = 0; used & parts && i < events->count; i++) {
		const struct event *event = &events->list[i];

		if (event->period && event_kinds(event) & BIT(kind) &&
		    counter_mask(event->pmds[kind]) & (parts | BIT(PMD_SLOTS)))
			die("%s cannot take samples while top-down is counted: let another event lead, as in -e '{cycles,slots,topdown-retiring}:S'",
			    event->name);
	}
}

void sampling_choose(struct record_options *o)
{
	struct recording *recording = &o->recording;
	struct events *events = &recording->events;

	if (o->period && o->frequency)
		die("choose one of -c and -F");
	if (events->count && (o->mem_types || o->ldlat))
		die("--type and --ldlat choose the events of --mem, and so does -e: write mem-loads:ldlat=N or mem-stores there");
	events->placing = PLACE_APART;
	if (!events->count && o->mem)
		memory_add_events(o);
	else if (!events->count)
		events_add(events, "cycles");
	prepare_events(o);
	branch_filter_choose(o);
	raise_precisions(o);
	memory_choose_fields(o);
	recording->of_cpus = o->target.system_wide;
	recording->nr_ids =
		recording->with_counts ? sysconf(_SC_NPROCESSORS_CONF) : 1;
	events_assign(events, false);
	for_each_kind(kind, pfmlib_all_kinds())
		check_top_down(events, kind);
}
