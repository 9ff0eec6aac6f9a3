// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include <meter/names/names.h>

#include "events/advice.h"
#include "events/events.h"
#include "machine/pmu.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/cli.h"

static struct meter_names *perf_names(void)
{
	static struct meter_names names;

	if (!names.names.find) {
		pmu_name();
		meter_names_init(&names);
	}
	return &names;
}

const struct meter_tables *events_tables(void)
{
	struct meter_tables *tables = &perf_names()->tables;

	if (meter_tables_load(tables))
		die("%s", pfm_event_reason());
	return tables;
}

/* A term's amount is written like that of -c or -F. Return: 0 if it is missing. */
static uint64_t read_amount(const char *term, struct pfmlib_word value,
			    uint64_t most)
{
	uint64_t amount;
	char *text;

	if (!value.start)
		return 0;
	text = xasprintf("%.*s", (int)value.len, value.start);
	amount = cli_amount(term, text, most);
	free(text);
	return amount;
}

pfm_err_t event_read(const struct pfmlib_item *item, struct event *event)
{
	struct pfmlib_parsed parsed;
	pfm_err_t error;

	*event = (struct event){ .group = item->group };
	error = pfmlib_parse(item, &perf_names()->names, &parsed) ?:
			pfm_get_event_traits(&parsed.spec, &event->traits);
	if (error)
		return error;
	event->spec = parsed.spec;
	event->wishes = (struct sampling_wishes){
		.period = read_amount("period", parsed.period, INT64_MAX),
		.frequency =
			read_amount("freq", parsed.frequency, MAX_FREQUENCY),
		.most_precise = parsed.most_precise,
		.with_counts = parsed.with_counts,
	};
	event->name = allocated(pfmlib_parsed_name(item, &parsed));
	return PFMLIB_SUCCESS;
}

void events_cut(const char *text, unsigned int *nr_groups,
		void (*take)(const struct pfmlib_item *item, void *arg),
		void *arg)
{
	struct pfmlib_list list = { .rest = pfmlib_word(text),
				    .nr_groups = *nr_groups };
	struct pfmlib_item item;
	bool any = false;

	for (;; any = true) {
		if (pfmlib_next_item(&list, &item))
			die("%s", pfm_event_reason());
		if (!item.text.start)
			break;
		take(&item, arg);
	}
	*nr_groups = list.nr_groups;
	if (!any)
		die("-e needs an event; see \"perfmon list\"");
}

static void add_one(const struct pfmlib_item *item, void *list)
{
	struct events *events = list;

	if (events->count == PFM_MAX_LIST)
		die("there can be %d events at most", PFM_MAX_LIST);
	if (event_read(item, append(events->list, events->count)))
		die("%s\n%s", pfm_event_reason(), advice_for(item->text));
}

void events_add(struct events *events, const char *text)
{
	events_cut(text, &events->nr_groups, add_one, events);
}

/* The same alias is asked about for one event after another, and parsing is slow. */
static const struct pfm_event_spec *parse_alias(const char *alias)
{
	static struct pfm_event_spec spec;
	static const char *latest;
	static bool exists;

	if (alias != latest)
		exists = !pfm_parse_event(alias, &spec);
	latest = alias;
	return exists ? &spec : NULL;
}

bool event_is(const struct event *event, const char *alias)
{
	struct pfm_event_traits traits;
	struct pfm_event_spec spec;

	if (event_is_uncore(event) || !parse_alias(alias))
		return false;
	spec = *parse_alias(alias);
	/* When cycles are sampled precisely, they have a different selector. */
	spec.flags |= event->spec.flags & PFM_EVENT_PRECISE;
	return !pfm_get_event_traits(&spec, &traits) &&
	       traits.selector == event->traits.selector;
}
