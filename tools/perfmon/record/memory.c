// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <unistd.h>

#include <pfmlib/encoder/prepare.h>

#include "events/assign.h"
#include "events/program.h"
#include "machine/ibs.h"
#include "machine/kinds.h"
#include "machine/pmu.h"
#include "record/data_source.h"
#include "record/memory.h"
#include "util/alloc.h"
#include "util/base.h"

#define LOADS  "mem-loads"
#define STORES "mem-stores"
#define BOTH   "mem-ldst"

/* Return: whether the module takes @event, or cannot be asked. */
static bool module_takes(const struct event *event)
{
	int fd = trial_open(), error;

	if (fd < 0)
		return true;
	error = event_try(event, fd);
	close(fd);
	return !error;
}

static void add_event(struct events *events, const char *alias,
		      unsigned int ldlat)
{
	char *text = ldlat ? xasprintf("%s:ldlat=%u", alias, ldlat) : NULL;

	if (!event_is_available(alias))
		die("--mem cannot sample %s here: %s", alias,
		    pfm_event_reason());
	events_add(events, text ?: alias);
	free(text);
	if (!event_set_precision(&events->list[events->count - 1], 1))
		die("%s", pfm_event_reason());
}

/*
 * Sandy Bridge has only one counter for both. With SMT, an erratum spoils Haswell's
 * event for stores.
 */
static void add_stores_if_possible(struct events *events)
{
	if (!events_fit(events) || !event_is_available(STORES))
		return;
	add_event(events, STORES, 0);
	if (events_fit(events) &&
	    module_takes(&events->list[events->count - 1]))
		return;
	warnx("only loads are sampled, because %s", pfm_event_reason());
	free(events->list[--events->count].name);
}

/* IBS has one unit for loads and stores, which samples one event at a time. */
void memory_add_events(struct record_options *o)
{
	struct events *events = &o->recording.events;

	if (o->ldlat && o->mem_types == PERF_MEM_OP_STORE)
		die("--ldlat is for loads, and --type leaves those out");
	if (pmu_is_amd() && o->mem_types != PERF_MEM_OP_LOAD &&
	    o->mem_types != PERF_MEM_OP_STORE) {
		add_event(events, BOTH, o->ldlat);
		return;
	}
	if (o->mem_types != PERF_MEM_OP_STORE)
		add_event(events, LOADS, o->ldlat);
	if (o->mem_types & PERF_MEM_OP_STORE)
		add_event(events, STORES, 0);
	else if (!o->mem_types)
		add_stores_if_possible(events);
}

static enum access ibs_access_of(const struct event *event)
{
	const struct pfm_event_spec *spec = event_spec(event);

	if (spec->flags & PFM_EVENT_IBS_FETCH)
		return ACCESS_FETCH;
	return spec->ldlat || event_traits(event)->selector & IBS_ACCESSES ?
		       ACCESS_MEMORY_OP :
		       ACCESS_ANY_OP;
}

/* An event that works only with PEBS is one that was made to trace accesses. */
static enum access access_of(const struct event *event, unsigned int kind)
{
	unsigned int traits = event->traits[kind].flags;
	struct pfmlib_hw_event hw;

	if (event_uses_ibs(event))
		return ibs_access_of(event);
	if (!event_precision(event) || !(traits & PFM_TRAIT_ADDRESS) ||
	    pfmlib_prepare(&event->parsed.specs[kind], PFM_PLM3, &hw))
		return ACCESS_UNKNOWN;
	if (traits & PFM_TRAIT_STORES)
		return hw.needs_pebs ? ACCESS_TRACED_STORE : ACCESS_STORE;
	return hw.needs_pebs ? ACCESS_TRACED_LOAD : ACCESS_LOAD;
}

/* Return: a bit for each enum access that the recording's samples can have. */
static unsigned int find_accesses(struct recording *recording)
{
	const struct events *events = &recording->events;
	unsigned int found = 0;

	recording->accesses =
		xcalloc(events->count, sizeof(*recording->accesses));
	for (size_t i = 0; i < events->count; i++)
		for_each_kind(kind, event_kinds(&events->list[i])) {
			recording->accesses[i][kind] =
				access_of(&events->list[i], kind);
			found |= BIT(recording->accesses[i][kind]);
		}
	return found & ~BIT(ACCESS_UNKNOWN);
}

/* Return: whether any kind of core has a latency for the instruction too. */
static bool find_formats(struct recording *recording)
{
	bool two_latencies = pfmlib_pmu.ibs;

	recording->ibs_format = ibs_format_of(&pfmlib_pmu.cpu);
	for_each_kind(kind, pfmlib_all_kinds()) {
		recording->sources[kind] =
			source_format_of(kind_design(kind),
					 pfmlib_pmu.cpu.model);
		two_latencies |=
			source_has_two_latencies(recording->sources[kind]);
	}
	return two_latencies;
}

void memory_choose_fields(struct record_options *o)
{
	struct recording *recording = &o->recording;
	unsigned int found = find_accesses(recording);
	bool traced = found &
		      (BIT(ACCESS_TRACED_LOAD) | BIT(ACCESS_TRACED_STORE) |
		       BIT(ACCESS_MEMORY_OP));
	bool timed = traced || found & (BIT(ACCESS_ANY_OP) | BIT(ACCESS_FETCH));

	if (o->mem && !(found & ~BIT(ACCESS_FETCH)))
		die("--mem needs an event with data addresses: add " LOADS
		    " or " STORES ", or leave out -e");
	if (recording->fields & DATA_FIELDS && !found)
		warnx("only precise events%s have data addresses, so those of -d will be 0; see --mem",
		      pmu_is_amd() ? "" : " of loads and stores");
	if (recording->fields & PERF_SAMPLE_WEIGHT && !timed && !o->mem)
		warnx("only %s have latencies, so the weights of -W will be 0",
		      pmu_is_amd() ? "precise events" :
				     LOADS ", and on the newest cores " STORES
					   ",");

	if (o->mem || traced)
		recording->fields |= DATA_FIELDS | PERF_SAMPLE_WEIGHT;
	if (recording->fields & (DATA_FIELDS | PERF_SAMPLE_WEIGHT) &&
	    find_formats(recording) && recording->fields & PERF_SAMPLE_WEIGHT)
		recording->fields ^= WEIGHT_FIELDS;
}

/* An op that both loads and stores is shown as a load, unless stores were asked for. */
static uint32_t op_source(const struct pfm_ring_sample *sample,
			  const struct recording *recording)
{
	const struct event *event = &recording->events.list[sample->eventid];

	return event_traits(event)->flags & PFM_TRAIT_STORES ?
		       sample->data_source & ~IBS_LOAD :
		       sample->data_source;
}

uint64_t memory_data_source(const struct pfm_ring_sample *sample,
			    const struct recording *recording)
{
	unsigned int kind = kind_of_cpu(sample->cpu);
	enum access access = recording->accesses[sample->eventid][kind];

	switch (access) {
	case ACCESS_ANY_OP:
	case ACCESS_MEMORY_OP:
		return ibs_translate_op(&recording->ibs_format,
					op_source(sample, recording));
	case ACCESS_FETCH:
		return ibs_translate_fetch(&recording->ibs_format,
					   sample->data_source);
	default:
		return source_translate(recording->sources[kind], access,
					sample->data_source);
	}
}
