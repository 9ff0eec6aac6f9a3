// SPDX-License-Identifier: MIT
#include <string.h>
#include <unistd.h>

#include "events/assign.h"
#include "machine/pmu.h"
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

/* All events' names must fit in one of perf's records. */
#define MAX_NAME 1024

static uint64_t first_period(const struct event *event)
{
	bool steady = event_is(event, "cycles") ||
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

static void prepare_sampled(struct record_options *o, struct event *event)
{
	bool has_latency = event_traits(event)->flags & PFM_TRAIT_LATENCY;

	if (has_latency)
		o->recording.fields |= LATENCY_FIELDS;
	if (event->wishes.most_precise)
		event_set_precision(event, event_most_precise(event));
	if (o->precise && !event_precision(event) &&
	    !event_set_precision(event, 1))
		die("%s", pfm_event_reason());
	choose_rate(o, event);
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

void sampling_choose(struct record_options *o)
{
	struct recording *recording = &o->recording;
	struct events *events = &recording->events;

	if (o->period && o->frequency)
		die("choose one of -c and -F");
	if (!events->count && o->mem && !event_is_available("mem-loads"))
		die("--mem needs load-latency sampling, which perfmon drives on Nehalem and Westmere, and not here (%s)",
		    pmu_name());
	if (!events->count)
		events_add(events, o->mem ? "mem-loads" : "cycles");
	prepare_events(o);

	if (o->mem && !(recording->fields & PERF_SAMPLE_WEIGHT))
		die("--mem needs the event mem-loads: add it, or leave out -e");
	if ((recording->fields & LATENCY_FIELDS) == DATA_FIELDS)
		warnx("only mem-loads has data addresses, so those of -d will be 0");
	recording->nr_ids =
		recording->with_counts ? sysconf(_SC_NPROCESSORS_CONF) : 1;
	events->placing = PLACE_APART;
	events_assign(events, false);
}
