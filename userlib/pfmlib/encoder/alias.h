/* SPDX-License-Identifier: MIT */
/*
 * Aliases are the names, such as "cycles", that work on many processors. Each
 * model and each backend lists the events that they stand for.
 */
#ifndef PFMLIB_ALIAS_H
#define PFMLIB_ALIAS_H

#include <perfmon/pfmlib_events.h>

#include "../base/text.h"
#include "../pmu/pmu.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_find_alias() - find an alias by any of perf's spellings
 * @name: the name, in any letter case
 *
 * Return: the alias, or ALIAS_END if there is none of that name.
 */
enum pfmlib_alias_id pfmlib_find_alias(struct pfmlib_word name);

/**
 * pfmlib_alias_name() - get the usual spelling of an alias
 * @id: the alias
 */
const char *pfmlib_alias_name(enum pfmlib_alias_id id);

/**
 * pfmlib_alias_event() - find the event that an alias stands for
 * @id: the alias
 * @spec: receives the event. Its name, its modifiers and the PMU that it is for are
 *	left as they are
 *
 * The event may still need a unit that is not driven: pfmlib_prepare() tells.
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOTSUPP if the PMU has no such event.
 */
pfm_err_t pfmlib_alias_event(enum pfmlib_alias_id id,
			     struct pfm_event_spec *spec);

/**
 * pfmlib_alias_works() - tell whether a PMU can count an alias
 * @pmu: the PMU
 * @id: the alias
 */
bool pfmlib_alias_works(const struct pfmlib_pmu *pmu, enum pfmlib_alias_id id);

/**
 * pfmlib_add_alias_event() - spell the event that an alias stands for
 * @text: receives it, as pfm_parse_event() takes it, if the PMU has one
 * @pmu: the PMU
 * @id: the alias
 */
void pfmlib_add_alias_event(struct pfmlib_text *text,
			    const struct pfmlib_pmu *pmu,
			    enum pfmlib_alias_id id);

#pragma GCC visibility pop

#endif /* PFMLIB_ALIAS_H */
