// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include <pfmlib/encoder/prepare.h>

#include "events/assign.h"
#include "machine/cgroups.h"
#include "machine/pmu.h"
#include "stat/scopes.h"
#include "util/alloc.h"
#include "util/base.h"

/* Return: the index of the scope for @cgroup, which is "" for none. */
static size_t find_scope(struct selection *selection, const char *cgroup)
{
	for (size_t i = 0; i < selection->nr_scopes; i++)
		if (!strcmp(selection->scopes[i].cgroup ?: "", cgroup))
			return i;
	if (selection->nr_scopes == PFM_MAX_SHARING)
		die("-G takes %d different cgroups at most", PFM_MAX_SHARING);
	*append(selection->scopes, selection->nr_scopes) = (struct scope){
		.events = xcalloc(1, sizeof(struct events)),
		.cgroup = *cgroup ? cgroup : NULL,
		.cgroup_fd = *cgroup ? cgroup_open(cgroup) : -1,
	};
	return selection->nr_scopes - 1;
}

static void choose_scopes(struct selection *selection,
			  const struct arguments *cgroups)
{
	if (cgroups->count > 1 && selection->nr_figures)
		die("a metric's events must be in one cgroup: give -G one name");
	if (cgroups->count > 1 && cgroups->count > selection->count)
		die("-G has %zu names, and there are only %zu events: give one name for all, or one for each",
		    cgroups->count, selection->count);

	find_scope(selection, cgroups->count ? *cgroups->list : "");
	for (size_t i = 0; i < selection->count; i++) {
		struct entry *entry = &selection->entries[i];

		if (cgroups->count > 1)
			entry->scope =
				find_scope(selection, i < cgroups->count ?
							      cgroups->list[i] :
							      "");
		if (selection->scopes[entry->scope].cgroup &&
		    quantity_is_machine_wide(&entry->is))
			die("%s counts for the whole machine, and not for a cgroup: give it an empty name in the list of -G",
			    entry->is.name);
	}
}

static bool has_counter(const struct entry *entry, size_t scope)
{
	return entry->scope == scope && entry->is.by == BY_COUNTER;
}

static bool uses_unit_on_small_core(const struct event *event)
{
	struct pfmlib_hw_event hw;

	for_each_kind(kind, event_kinds(event) & ~(1U << PFM_KIND_BIG))
		if (pfmlib_prepare(&event->parsed.specs[kind], PFM_PLM3, &hw) ||
		    hw.needs_pmcs)
			return true;
	return false;
}

/*
 * A set can fill a big core's counters if its events may take turns on a small one's.
 * The module does not let them if they must stay together, or if one uses a unit.
 */
static bool may_crowd(const struct events *events, bool multiplex)
{
	if (pfmlib_nr_kinds() == 1 || !multiplex || events->nr_groups)
		return false;
	for (size_t i = 0; i < events->count; i++)
		if (uses_unit_on_small_core(&events->list[i]))
			return false;
	return true;
}

/* Groups are numbered afresh, since one may have no hardware event in this scope. */
static void fill_scope(struct selection *selection, size_t index,
		       bool multiplex)
{
	unsigned int *numbers =
		xcalloc(selection->nr_groups + 1, sizeof(*numbers));
	struct scope *scope = &selection->scopes[index];
	struct events *events = scope->events;

	events->list = xcalloc(selection->count, sizeof(*events->list));
	for (size_t i = 0; i < selection->count; i++) {
		struct entry *entry = &selection->entries[i];
		struct event *event = &events->list[events->count];

		if (entry->scope == index && entry->is.by == BY_SOFTWARE)
			scope->flags |= PFM_FL_SOFTWARE;
		if (!has_counter(entry, index))
			continue;
		if (entry->group && !numbers[entry->group])
			numbers[entry->group] = ++events->nr_groups;
		*event = entry->is.event;
		event->group = numbers[entry->group];
		entry->event = event;
		events->count++;
	}
	free(numbers);
	events->placing = PLACE_BY_KIND;
	events->may_crowd = may_crowd(events, multiplex);
	events_assign(events, multiplex);
}

void scopes_make(struct selection *selection, const struct stat_options *o)
{
	pmu_name();
	choose_scopes(selection, &o->cgroups);
	for (size_t i = 0; i < selection->nr_scopes; i++)
		fill_scope(selection, i, !o->no_multiplex);
	if (o->split == SPLIT_THREAD && !o->target.no_inherit)
		selection->scopes->flags |= PFM_FL_KEEP_EXITED;
}
