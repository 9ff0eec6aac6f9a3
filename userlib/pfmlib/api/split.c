// SPDX-License-Identifier: MIT
/* Divide events into sets that each fit the counters. */
#include <stdlib.h>

#include "../base/report.h"
#include "../encoder/encode.h"
#include "split.h"

/**
 * struct entry - element n of a list that is being split
 * @event: event n
 * @next: the next event in the same set
 * @set: the first event of set n
 *
 * There are never more sets than events, so one array holds both.
 */
struct entry {
	struct pfmlib_prepared event;
	const struct entry *next;
	const struct entry *set;
};

/**
 * struct splitting - a list that is being split
 * @layout: where each choice is tried
 * @nr_sets: the number of sets so far
 * @entries: the events
 */
struct splitting {
	struct pfmlib_layout layout;
	unsigned int nr_sets;
	struct entry entries[];
};

static pfm_err_t try_set(struct pfmlib_layout *layout, const struct entry *set,
			 const struct entry *newcomer)
{
	pfmlib_layout_clear(layout);
	for (; set; set = set->next)
		pfmlib_layout_add(layout, &set->event);
	if (layout->count == PFM_MAX_EVENTS)
		return PFMLIB_ERR_NOASSIGN;
	pfmlib_layout_add(layout, &newcomer->event);
	return pfmlib_layout_plan(layout);
}

/* Puts event @index, which has been prepared, in the first set that has room. */
static pfm_err_t join(struct splitting *s, unsigned int index,
		      unsigned int *set)
{
	struct entry *entry = &s->entries[index];
	bool was_quiet = pfmlib_set_quiet(true);

	for (*set = 0; *set < s->nr_sets; ++*set)
		if (!try_set(&s->layout, s->entries[*set].set, entry))
			break;
	pfmlib_set_quiet(was_quiet);

	if (*set == s->nr_sets) {
		pfm_err_t err = try_set(&s->layout, NULL, entry);

		if (err)
			return err;
		s->nr_sets++;
	}
	entry->next = s->entries[*set].set;
	s->entries[*set].set = entry;
	return PFMLIB_SUCCESS;
}

static pfm_err_t start(struct splitting **s, unsigned int count)
{
	if (count > PFM_MAX_LIST)
		return pfmlib_fail(PFMLIB_ERR_TOOMANY,
				   "a list may have %d events at most",
				   PFM_MAX_LIST);
	*s = calloc(1, sizeof(**s) + count * sizeof(struct entry));
	return *s ? PFMLIB_SUCCESS :
		    pfmlib_fail(PFMLIB_ERR_NOMEM, "no memory for the sets");
}

static pfm_err_t finish(struct splitting *s, pfm_err_t err,
			unsigned int *nr_sets)
{
	if (!err)
		*nr_sets = s->nr_sets;
	free(s);
	return err;
}

pfm_err_t pfmlib_split(const struct pfmlib_event *events, unsigned int count,
		       const struct pfmlib_setup *setup, unsigned int *set_of,
		       unsigned int *nr_sets)
{
	struct splitting *s;
	pfm_err_t err = start(&s, count);

	if (err)
		return err;
	err = pfmlib_begin_layout(&s->layout, setup);
	for (unsigned int i = 0; !err && i < count; i++)
		err = pfmlib_layout_prepare(&s->layout, &events[i],
					    &s->entries[i].event) ?:
			      join(s, i, &set_of[i]);
	return finish(s, err, nr_sets);
}

pfm_err_t pfm_split_events(const struct pfm_event_spec *specs,
			   unsigned int count,
			   const struct pfm_event_setup *setup,
			   unsigned int *set_of, unsigned int *nr_sets)
{
	struct splitting *s;
	pfm_err_t err;

	if ((count && (!specs || !set_of)) || !nr_sets)
		return pfmlib_null("an argument");
	err = start(&s, count);
	if (err)
		return err;

	s->layout.nr_kinds = 1;
	err = pfmlib_begin_request(s->layout.requests, setup);
	for (unsigned int i = 0; !err && i < count; i++) {
		struct pfmlib_prepared *event = &s->entries[i].event;

		event->kinds = 1;
		err = pfmlib_prepare_for(s->layout.requests, &specs[i], event->hw) ?:
			      join(s, i, &set_of[i]);
	}
	return finish(s, err, nr_sets);
}
