// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "events/events.h"
#include "events/syntax.h"
#include "machine/pmu.h"
#include "util/alloc.h"
#include "util/base.h"

static void add_one(struct events *events, const char *text, unsigned int group)
{
	struct event *event;
	char *spelling;

	if (events->count == PFM_MAX_LIST)
		die("there can be %d events at most", PFM_MAX_LIST);
	event = append(events->list, events->count);
	spelling = syntax_translate(text, &event->name, &event->wishes);
	if (pfm_parse_event(spelling, &event->spec) ||
	    pfm_get_event_traits(&event->spec, &event->traits))
		die("%s\n%s", pfm_event_reason(), syntax_advice(spelling));
	event->group = group;
	free(spelling);
}

/* @text is what follows an opening brace, such as "a,b}:u". */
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
