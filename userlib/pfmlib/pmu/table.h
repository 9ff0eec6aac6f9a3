/* SPDX-License-Identifier: MIT */
/*
 * The events and unit masks of the PMU in use, by index.
 *
 * On a hybrid processor, the events of each kind of core have indexes of their own.
 * Indexes that come from a program must first pass pfmlib_check_masks(). The
 * other functions trust them.
 */
#ifndef PFMLIB_TABLE_H
#define PFMLIB_TABLE_H

#include <perfmon/pfmlib.h>

#include "../base/text.h"
#include "generated.h"
#include "pmu.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_find_table() - find the event table of any PMU
 * @name: libpfm4's name for it
 *
 * Return: the table, or NULL if this build lacks it.
 */
const struct pfmlib_table *pfmlib_find_table(const char *name);

/**
 * pfmlib_entry() - get an event's row of the table
 * @event: the event's index
 */
const struct pfmlib_entry *pfmlib_entry(unsigned int event);

/**
 * pfmlib_mask() - get a unit mask's row of the table
 * @event: the event's index
 * @mask: the index among that event's unit masks
 */
const struct pfmlib_mask *pfmlib_mask(unsigned int event, unsigned int mask);

/**
 * pfmlib_event_name() - get an event's name, which must not be changed
 * @event: the event's index
 */
char *pfmlib_event_name(unsigned int event);

/**
 * pfmlib_mask_name() - get a unit mask's name, which must not be changed
 * @event: the event's index
 * @mask: the index among that event's unit masks
 */
char *pfmlib_mask_name(unsigned int event, unsigned int mask);

/**
 * pfmlib_nr_masks() - count an event's unit masks
 * @event: the event's index
 */
unsigned int pfmlib_nr_masks(unsigned int event);

/**
 * pfmlib_is_uncore() - tell whether an event is in the uncore's table
 * @event: the event's index
 */
bool pfmlib_is_uncore(unsigned int event);

/**
 * pfmlib_table_selector() - get the selector bits that the table gives an event
 * @e: the event and its unit masks
 */
uint64_t pfmlib_table_selector(const pfmlib_event_t *e);

/**
 * pfmlib_is_precise() - tell whether the table says that an event supports PEBS
 * @e: the event. If it has unit masks, all of them must support it
 */
bool pfmlib_is_precise(const pfmlib_event_t *e);

/**
 * pfmlib_check_masks() - check that a PMU has an event and its unit masks
 * @pmu: the PMU
 * @e: the event
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_INVAL or _UMASK.
 */
pfm_err_t pfmlib_check_masks(const struct pfmlib_pmu *pmu,
			     const pfmlib_event_t *e);

/**
 * pfmlib_need_mask() - refuse an event that has unit masks and was given none
 * @e: the event
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_UMASK.
 */
pfm_err_t pfmlib_need_mask(const pfmlib_event_t *e);

/**
 * pfmlib_check_event() - make both of those checks, for a libpfm-3 call
 * @e: the event
 *
 * In that interface, a unit mask may be left out only on the PMUs where
 * libpfm-3 had default masks.
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_INVAL or _UMASK.
 */
pfm_err_t pfmlib_check_event(const pfmlib_event_t *e);

/**
 * pfmlib_add_mask() - give an event a unit mask, unless it has that one already
 * @e: the event
 * @mask: the index among that event's unit masks
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_TOOMANY.
 */
pfm_err_t pfmlib_add_mask(pfmlib_event_t *e, unsigned int mask);

/**
 * pfmlib_add_defaults() - complete an event with its default unit masks
 * @e: the event
 *
 * Some events take one mask from each of several groups, such as a core and a
 * cache state. A default is added unless the event has a mask of its group.
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_TOOMANY.
 */
pfm_err_t pfmlib_add_defaults(pfmlib_event_t *e);

/**
 * pfmlib_add_mask_names() - list an event's unit masks in a message
 * @text: the message
 * @event: the event's index
 */
void pfmlib_add_mask_names(struct pfmlib_text *text, unsigned int event);

#pragma GCC visibility pop

#endif /* PFMLIB_TABLE_H */
