/* SPDX-License-Identifier: MIT */
/*
 * Looking up the events and unit masks of the PMU in use. Names match in any
 * letter case.
 */
#ifndef PFMLIB_LOOKUP_H
#define PFMLIB_LOOKUP_H

#include <perfmon/pfmlib.h>

#include "../base/nearest.h"
#include "pmu.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_find_event() - find an event by its name
 * @pmu: the PMU that may have it
 * @name: the name
 * @event: receives the event's index
 *
 * Return: whether there is such an event.
 */
bool pfmlib_find_event(const struct pfmlib_pmu *pmu, struct pfmlib_word name,
		       unsigned int *event);

/**
 * pfmlib_find_mask() - find a unit mask by its name
 * @event: the event's index
 * @name: the name
 * @mask: receives the index among that event's unit masks
 *
 * Return: whether there is such a unit mask.
 */
bool pfmlib_find_mask(unsigned int event, struct pfmlib_word name,
		      unsigned int *mask);

/**
 * pfmlib_find_mask_by_code() - find a unit mask by its published value
 * @event: the event's index
 * @code: the value
 * @mask: receives the index among that event's unit masks
 *
 * Return: whether there is such a unit mask.
 */
bool pfmlib_find_mask_by_code(unsigned int event, uint64_t code,
			      unsigned int *mask);

/**
 * pfmlib_find_selector() - find the core event that has a selector
 * @pmu: the PMU that may have it
 * @selector: the selector
 * @e: receives the event, with at most one unit mask
 *
 * Return: whether there is such an event.
 */
bool pfmlib_find_selector(const struct pfmlib_pmu *pmu, uint64_t selector,
			  pfmlib_event_t *e);

/**
 * pfmlib_add_masks_by_code() - give an event the unit masks that make a value
 * @e: the event
 * @code: the value
 *
 * If no single mask has the value, masks whose OR it is are added. Those with
 * the fewest bits are tried first.
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_UMASK or _TOOMANY.
 */
pfm_err_t pfmlib_add_masks_by_code(pfmlib_event_t *e, uint64_t code);

/**
 * pfmlib_find_full_event() - look up an event with its unit masks
 * @pmu: the PMU that may have it
 * @text: EVENT[:MASK]...
 * @e: receives the indexes
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOTFOUND, _UMASK or _TOOMANY.
 */
pfm_err_t pfmlib_find_full_event(const struct pfmlib_pmu *pmu,
				 struct pfmlib_word text, pfmlib_event_t *e);

/**
 * pfmlib_no_such_event() - refuse a name, and suggest the nearest events
 * @name: the name
 *
 * Return: PFMLIB_ERR_NOTFOUND.
 */
pfm_err_t pfmlib_no_such_event(struct pfmlib_word name);

/**
 * pfmlib_suggest_event() - do the same, when other names may be suggested too
 * @pmu: the PMU that lacks it
 * @nearest: a search for the name, which has considered those other names
 *
 * Return: PFMLIB_ERR_NOTFOUND.
 */
pfm_err_t pfmlib_suggest_event(const struct pfmlib_pmu *pmu,
			       struct pfmlib_nearest *nearest);

/**
 * pfmlib_no_such_mask() - refuse a name, and suggest the nearest unit masks
 * @event: the event's index
 * @name: the name
 * @what: what the name could have been, such as "unit mask"
 *
 * Return: PFMLIB_ERR_UMASK.
 */
pfm_err_t pfmlib_no_such_mask(unsigned int event, struct pfmlib_word name,
			      const char *what);

#pragma GCC visibility pop

#endif /* PFMLIB_LOOKUP_H */
