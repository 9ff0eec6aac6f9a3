// SPDX-License-Identifier: MIT
/* pm_init(): each counter's list of events, and which of them may be used. */
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "catalogue.h"
#include "error.h"
#include "init.h"
#include "lock.h"

#define ALL_FILTERS (PM_VERIFIED | PM_UNVERIFIED | PM_CAVEAT)

/*
 * The lists for a filter are made once. They are never freed, because callers
 * keep pointers to them.
 */
struct lists {
	int lengths[MAX_COUNTERS];
	pm_events_t *of_counter[MAX_COUNTERS];
	pm_events_t events[];
};

static struct lists *lists_of[ALL_FILTERS + 1];

/*
 * This is the OR of every filter that pm_init() has been given. Once it is not
 * 0, the catalogue has been built.
 */
static atomic_int allowed;

static bool can_count(int counter, const struct pmapi_event *event)
{
	return event->pmds >> pmapi_catalogue.pmd_of[counter] & 1;
}

/*
 * Returns the length of a counter's list, and stores it in @list unless NULL.
 */
static int fill_list(int counter, int filter, pm_events_t *list)
{
	int length = 0;

	for (int id = 0; id < pmapi_catalogue.nr_events; id++) {
		const struct pmapi_event *event = &pmapi_catalogue.events[id];

		if (!(event->filter & filter) || !can_count(counter, event))
			continue;
		if (list)
			list[length] = event->listing;
		length++;
	}
	return length;
}

static int make_lists(int filter)
{
	struct lists *lists;
	size_t total = 0;

	for (int i = 0; i < pmapi_catalogue.nr_counters; i++)
		total += fill_list(i, filter, NULL);
	lists = calloc(1, sizeof(*lists) + total * sizeof(*lists->events));
	if (!lists)
		return pmapi_no_memory();

	total = 0;
	for (int i = 0; i < pmapi_catalogue.nr_counters; i++) {
		lists->of_counter[i] = &lists->events[total];
		lists->lengths[i] = fill_list(i, filter, lists->of_counter[i]);
		total += lists->lengths[i];
	}
	lists_of[filter] = lists;
	return 0;
}

int pm_init(int filter, pm_info_t *pminfo)
{
	int err = 0;

	if (!pminfo)
		return pmapi_null("the pm_info_t");
	if (filter & ~ALL_FILTERS)
		return pmapi_fail(
			PM_ERR_ARGUMENT,
			"the filter 0x%x is not made of PM_VERIFIED, PM_UNVERIFIED and PM_CAVEAT",
			filter);
	filter = filter ?: PM_VERIFIED;

	pmapi_lock(&pmapi_init_lock);
	if (!pmapi_catalogue.events)
		err = pmapi_catalogue_build();
	if (!err && !lists_of[filter])
		err = make_lists(filter);
	pmapi_unlock(&pmapi_init_lock);
	if (err)
		return err;

	allowed |= filter;
	*pminfo = (pm_info_t){
		.maxpmcs = pmapi_catalogue.nr_counters,
		.maxevents = lists_of[filter]->lengths,
		.list_events = lists_of[filter]->of_counter,
		.thresholdmult = THRESHOLD_UNIT,
		.proc_name = pmapi_catalogue.processor,
	};
	return 0;
}

int pmapi_ready(void)
{
	if (allowed)
		return 0;
	return pmapi_fail(PM_ERR_NOINIT,
			  "it has not succeeded in this process");
}

int pmapi_find_event(int counter, int id, const struct pmapi_event **event)
{
	const struct pmapi_event *found;

	if (id < 0 || id >= pmapi_catalogue.nr_events)
		return pmapi_fail(
			PM_ERR_EVENT,
			"events[%d] is %d, which is neither an event_id nor COUNT_NOTHING",
			counter, id);

	found = &pmapi_catalogue.events[id];
	if (!can_count(counter, found))
		return pmapi_fail(
			PM_ERR_EVENT,
			"events[%d] is %d, %s, which that counter cannot count; an unused counter takes COUNT_NOTHING",
			counter, id, found->listing.short_name);
	if (!(found->filter & allowed))
		return pmapi_fail(
			PM_ERR_EVENT,
			"events[%d] is %d, %s, whose status '%c' did not pass the filter of pm_init()",
			counter, id, found->listing.short_name,
			found->listing.status);
	*event = found;
	return 0;
}
