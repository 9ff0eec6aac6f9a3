/* SPDX-License-Identifier: MIT */
/*
 * Aliases are the names, such as "cycles", that work on many processors. Each
 * backend lists the events that they stand for.
 */
#ifndef PFMLIB_ALIAS_H
#define PFMLIB_ALIAS_H

#include <perfmon/pfmlib_events.h>

#include "../base/nearest.h"
#include "../pmu/backend.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_find_alias() - find an alias by its name
 * @name: the name, in any letter case
 *
 * Return: the alias, or ALIAS_END if there is none of that name.
 */
enum pfmlib_alias_id pfmlib_find_alias(struct pfmlib_word name);

/**
 * pfmlib_alias_event() - find the event that an alias stands for on this PMU
 * @id: the alias
 * @spec: receives the event. Its name is left as it is
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOTSUPP if this PMU has no such event.
 */
pfm_err_t pfmlib_alias_event(enum pfmlib_alias_id id,
			     struct pfm_event_spec *spec);

/**
 * pfmlib_consider_aliases() - offer this PMU's aliases as corrections
 * @nearest: the search for a misspelt name
 */
void pfmlib_consider_aliases(struct pfmlib_nearest *nearest);

/**
 * pfmlib_nth_alias() - list the aliases that this PMU has events for
 * @index: which of them, counting from 0
 * @alias: receives its name
 * @event: receives the text of its event
 *
 * Return: false if @index is beyond the last.
 */
bool pfmlib_nth_alias(unsigned int index, const char **alias,
		      const char **event);

#pragma GCC visibility pop

#endif /* PFMLIB_ALIAS_H */
