// SPDX-License-Identifier: MIT
/* List the events of perf's tables. */
#include <stdlib.h>
#include <string.h>

#include <meter/names/names.h>

#include "events/delegated.h"
#include "events/events.h"
#include "list/sections.h"
#include "util/json.h"

/* Return: a field of the row for the first kind of core that has the event. */
static const char *field(const json_t *rows, const char *key)
{
	for_each_kind(kind, pfmlib_all_kinds())
		if (meter_row_for(rows, kind))
			return meter_field(meter_row_for(rows, kind), key) ?:
									     "";
	return meter_field(json_array_get(rows, 0), key) ?: "";
}

/* Root can count it through perf_event, if the kernel has a driver for its unit. */
static struct verdict judge_other_unit(const char *name, const json_t *rows)
{
	struct delegated event = { 0 };
	char *pmu = delegated_pmu_of(rows);
	char *error = delegated_add_terms(&event, pmu, pfmlib_word(name));
	struct verdict verdict = { .obstacle = error ? "no driver" : NULL,
				   .other_unit = meter_other_unit(rows) };

	free(error);
	free(pmu);
	return verdict;
}

static void list_event(struct listing *listing, const char *name,
		       const json_t *rows)
{
	const char *description = field(rows, "BriefDescription");
	struct verdict verdict;

	if (!listing_matches(listing, name, description))
		return;
	verdict = meter_other_unit(rows) ? judge_other_unit(name, rows) :
					   listing_judge(listing, name);
	if (!verdict.obstacle && !strcmp(field(rows, "Deprecated"), "1"))
		verdict.obstacle = "deprecated";
	if (listing_admit(listing, name, !verdict.obstacle))
		listing_print(listing, name, &verdict, description, 0);
}

void list_perf_events(struct listing *listing)
{
	json_t *events = events_tables()->events;
	const char **names = sorted_keys(events);

	listing->heading = "perf's events";
	for (const char **name = names; *name; name++)
		list_event(listing, *name, json_object_get(events, *name));
	free((void *)names);
}
