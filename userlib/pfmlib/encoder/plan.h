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

#pragma GCC visibility pop

#endif /* PFMLIB_PLAN_H */
