/* SPDX-License-Identifier: MIT */
/* The second step of encoding, which fits the events together. */
#ifndef PFMLIB_PLAN_H
#define PFMLIB_PLAN_H

#include "request.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_plan() - give each event of a request a counter, if they all fit
 * @request: prepared events, and the registers that are available to them
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOASSIGN with a reason that names the
 * events that compete. A request for branches may also give PFMLIB_ERR_NOTSUPP
 * or _INVAL.
 */
pfm_err_t pfmlib_plan(struct pfmlib_request *request);

/**
 * pfmlib_plan_units() - do the first half of that: share out the units' registers
 * @request: prepared events. Those that they depend on are appended
 *
 * Return: as pfmlib_plan().
 */
pfm_err_t pfmlib_plan_units(struct pfmlib_request *request);

/**
 * pfmlib_plan_counters() - do the second half: give each event a counter
 * @request: the events
 * @usable: the PMDs to choose from
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOASSIGN.
 */
pfm_err_t pfmlib_plan_counters(struct pfmlib_request *request, uint64_t usable);

/**
 * pfmlib_confirm_unit() - tell whether a request can use a unit's PMC
 * @request: the request. It keeps a yes, so that the module is asked only once
 * @pmc: the PMC
 */
bool pfmlib_confirm_unit(struct pfmlib_request *request, unsigned int pmc);

/**
 * pfmlib_usable_counters() - get the counters whose PMD and PMC are both available
 * @request: the registers that are available
 */
uint64_t pfmlib_usable_counters(const struct pfmlib_request *request);

#pragma GCC visibility pop

#endif /* PFMLIB_PLAN_H */
