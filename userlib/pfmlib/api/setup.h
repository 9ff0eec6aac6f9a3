/* SPDX-License-Identifier: MIT */
/* From what holds for a whole list of events, to the requests that they can join. */
#ifndef PFMLIB_SETUP_H
#define PFMLIB_SETUP_H

#include "../encoder/layout.h"

/**
 * struct pfmlib_setup - what holds for a list of events, on every kind of core
 * @common: what holds on any processor
 * @placing: how the kinds' events may share out the PMDs
 * @may_crowd: with PFM_SETUP_SHARE, a set may have as many events as the biggest
 *	kind has counters. On a smaller kind it then waits, or if its context has
 *	PFM_FL_SEPARABLE, its events take turns
 */
struct pfmlib_setup {
	struct pfm_event_setup common;
	enum pfmlib_placing placing;
	bool may_crowd;
};

#pragma GCC visibility push(hidden)

/**
 * pfmlib_begin_request() - start a request for pfmlib_pmu, with no events
 * @request: receives it
 * @setup: what a program has given, or NULL
 *
 * Return: as pfm_initialize(), or PFMLIB_ERR_INVAL.
 */
pfm_err_t pfmlib_begin_request(struct pfmlib_request *request,
			       const struct pfm_event_setup *setup);

/**
 * pfmlib_begin_layout() - start a request for each kind of core, with no events
 * @layout: receives them
 * @setup: defaults and limits
 *
 * Return: as pfmlib_begin_request().
 */
pfm_err_t pfmlib_begin_layout(struct pfmlib_layout *layout,
			      const struct pfmlib_setup *setup);

#pragma GCC visibility pop

#endif /* PFMLIB_SETUP_H */
