/* SPDX-License-Identifier: MIT */
/*
 * From events to registers.
 *
 * Encoding takes three steps: prepare each event by itself, plan where they all
 * go, and emit the values. pfm_dispatch_events() and pfm_encode_events() differ
 * only in how they state the request.
 */
#ifndef PFMLIB_ENCODE_H
#define PFMLIB_ENCODE_H

#include "request.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_prepare_for() - prepare an event that is to join a request
 * @request: the request
 * @spec: the event, which must outlive @hw
 * @hw: receives the result
 *
 * Return: as pfm_get_event_traits().
 */
pfm_err_t pfmlib_prepare_for(const struct pfmlib_request *request,
			     const struct pfm_event_spec *spec,
			     struct pfmlib_hw_event *hw);

/**
 * pfmlib_encode() - compute the registers that count some events at once
 * @request: what holds for all of the events. It receives the events themselves
 * @specs: the events
 * @count: how many there are
 * @out: an empty output, which receives the registers
 *
 * Return: as pfm_encode_events().
 */
pfm_err_t pfmlib_encode(struct pfmlib_request *request,
			const struct pfm_event_spec *specs, unsigned int count,
			pfmlib_output_param_t *out);

/**
 * pfmlib_too_many() - refuse more events than the PMU has counters
 * @count: the number of events
 *
 * Return: PFMLIB_ERR_NOASSIGN.
 */
pfm_err_t pfmlib_too_many(unsigned int count);

#pragma GCC visibility pop

#endif /* PFMLIB_ENCODE_H */
