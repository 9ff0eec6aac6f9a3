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

static pfm_err_t parse(const struct pfmlib_item *item,
		       struct pfmlib_parsed *parsed,
		       struct pfm_event_traits *traits)
{
	return pfmlib_parse(item, &perf_names()->names, parsed) ?:
		       pfm_get_event_traits(&parsed->spec, traits);
}

pfm_err_t event_parse(const char *text, struct pfm_event_spec *spec,
		      struct pfm_event_traits *traits)
{
	const struct pfmlib_item item = { .text = pfmlib_word(text) };
	struct pfmlib_parsed parsed;
	pfm_err_t error = parse(&item, &parsed, traits);

	*spec = parsed.spec;
	return error;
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

static void add_one(struct events *events, const struct pfmlib_item *item)
{
	struct pfmlib_parsed parsed;
	struct event *event;

	if (events->count == PFM_MAX_LIST)
		die("there can be %d events at most", PFM_MAX_LIST);
	event = append(events->list, events->count);
	if (parse(item, &parsed, &event->traits))
		die("%s\n%s", pfm_event_reason(), advice_for(item->text));
	event->spec = parsed.spec;
	event->group = item->group;
	event->wishes = (struct sampling_wishes){
		.period = read_amount("period", parsed.period, INT64_MAX),
		.frequency =
			read_amount("freq", parsed.frequency, MAX_FREQUENCY),
		.most_precise = parsed.most_precise,
		.with_counts = parsed.with_counts,
	};
	event->name = allocated(pfmlib_parsed_name(item, &parsed));
}

void events_add(struct events *events, const char *text)
{
	struct pfmlib_list list = { .rest = pfmlib_word(text),
				    .nr_groups = events->nr_groups };
	size_t before = events->count;
	struct pfmlib_item item;

	for (;;) {
		if (pfmlib_next_item(&list, &item))
			die("%s", pfm_event_reason());
		if (!item.text.start)
			break;
		add_one(events, &item);
	}
	events->nr_groups = list.nr_groups;
	if (events->count == before)
		die("-e needs an event; see \"perfmon list\"");
}

bool event_is(const struct event *event, const char *alias)
{
	struct pfm_event_traits traits;
	struct pfm_event_spec spec;

	if (event_is_uncore(event) || pfm_parse_event(alias, &spec))
		return false;
	/* When cycles are sampled precisely, they have a different selector. */
	spec.flags |= event->spec.flags & PFM_EVENT_PRECISE;
	return !pfm_get_event_traits(&spec, &traits) &&
	       traits.selector == event->traits.selector;
}
