/* SPDX-License-Identifier: MIT */
/* Events that count what an offcore response or the front-end register describes. */
#ifndef PFMLIB_EXTRA_H
#define PFMLIB_EXTRA_H

#include "request.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_extra_pmc() - find the register that describes what an event counts
 * @units: the core's units
 * @selector: the event
 *
 * Return: the PMC, or 0 if the event has none.
 */
unsigned int pfmlib_extra_pmc(const struct pfmlib_units *units,
			      uint64_t selector);

/**
 * pfmlib_prepare_extra() - give an event the further register that its code needs
 * @hw: an event of the core, which has its selector
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_INVAL if it has no value for the register.
 */
pfm_err_t pfmlib_prepare_extra(struct pfmlib_hw_event *hw);

/**
 * pfmlib_plan_offcore() - spread different offcore responses over both registers
 * @request: prepared events
 *
 * An event that moves to the other register takes that one's code. If there are too
 * many responses, two events are left with different values for one register.
 */
void pfmlib_plan_offcore(struct pfmlib_request *request);

#pragma GCC visibility pop

#endif /* PFMLIB_EXTRA_H */
