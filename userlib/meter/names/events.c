// SPDX-License-Identifier: MIT
/* From a list of events to a context that counts them. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <perfmon/meter.h>

#include "../../pfmlib/api/init.h"
#include "../../pfmlib/api/open.h"
#include "../../pfmlib/encoder/encode.h"
#include "../../pfmlib/encoder/prepare.h"
#include "events.h"
#include "names.h"

static pfm_err_t add_next(struct meter_events *events, struct pfmlib_list *list,
			  struct meter_names *names)
{
	struct pfmlib_parsed event;
	struct pfmlib_item item;
	pfm_err_t err;

	err = pfmlib_next_item(list, &item) ?:
		      pfmlib_parse_kinds(&item, &names->names, &event,
					 &events->list[events->count]);
	err = err ?: pfmlib_keep_off_ibs(events->list[events->count].specs);
	if (err)
		return err;
	events->names[events->count] = pfmlib_parsed_name(&item, &event);
	if (!events->names[events->count])
		return pfmlib_fail(PFMLIB_ERR_NOMEM,
				   "no memory for the events");
	events->count++;
	return PFMLIB_SUCCESS;
}

pfm_err_t meter_events_add(struct meter_events *events, const char *text)
{
	struct pfmlib_list list = { .rest = pfmlib_word(text) };
	unsigned int total = events->count;
	struct meter_names names;
	pfm_err_t err;

	err = pfmlib_initialize() ?: pfmlib_count_items(text, &total);
	if (!err && total > PFM_MAX_EVENTS)
		return pfmlib_too_many(total);
	meter_names_init(&names);
	while (!err && events->count < total)
		err = add_next(events, &list, &names);
	meter_tables_free(&names.tables);
	return err;
}

void meter_events_trim(struct meter_events *events, unsigned int count)
{
	while (events->count > count)
		free(events->names[--events->count]);
}

/* Returns the descriptor, or minus an errno. */
static int open_events(struct meter_events *events, const char *text, int flags,
		       pfarg_pmr_t *pmds, unsigned int *count)
{
	struct pfm_counters counters;
	pfm_err_t err;
	int fd;

	if (!text || !pmds || !count)
		return pfmlib_fail(-EINVAL, "an argument is NULL");
	err = meter_events_add(events, text);
	if (err)
		return -pfmlib_errno(err);
	if (events->count > *count)
		return pfmlib_fail(-E2BIG,
				   "there are %u events, and room for only %u",
				   events->count, *count);
	fd = pfmlib_open(events->list, events->count, flags, &counters);
	if (fd < 0)
		return -errno;
	*count = counters.count;
	memcpy(pmds, counters.pmds, counters.count * sizeof(*pmds));
	return fd;
}

int pfm_meter_open(const char *text, int flags, pfarg_pmr_t *pmds,
		   unsigned int *count)
{
	struct meter_events *events = calloc(1, sizeof(*events));
	int result;

	if (!events)
		return pfmlib_fail(-1, "no memory for the events");
	result = open_events(events, text, flags, pmds, count);
	meter_events_trim(events, 0);
	free(events);
	return result < 0 ? pfmlib_set_errno(-result) : result;
}

const char *pfm_meter_reason(void)
{
	return pfm_event_reason();
}
