/* SPDX-License-Identifier: MIT */
/* Dividing events into sets that each fit the counters. */
#ifndef PFMLIB_SPLIT_H
#define PFMLIB_SPLIT_H

#include "setup.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_split() - do as pfm_split_events() does, for every kind of core
 * @events: the events
 * @count: how many
 * @setup: defaults and limits
 * @set_of: element i receives the set of event i, counted from 0
 * @nr_sets: receives the number of sets
 *
 * Return: as pfm_split_events().
 */
pfm_err_t pfmlib_split(const struct pfmlib_event *events, unsigned int count,
		       const struct pfmlib_setup *setup, unsigned int *set_of,
		       unsigned int *nr_sets);

#pragma GCC visibility pop

#endif /* PFMLIB_SPLIT_H */
