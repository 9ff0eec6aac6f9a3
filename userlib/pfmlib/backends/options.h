/* SPDX-License-Identifier: MIT */
/*
 * What the backends share in taking the options of libpfm-3's calls.
 *
 * Each type of PMU has its own structure of options, the model_in of
 * pfm_dispatch_events(). A backend's dispatch_events() begins the call, copies
 * the options from that structure, and ends the call.
 */
#ifndef PFMLIB_OPTIONS_H
#define PFMLIB_OPTIONS_H

#include "../encoder/request.h"

/* Every type's header gives its flags for these options the same values. */
#define OPTION_FILTERS (PFM_EVENT_INVERT | PFM_EVENT_EDGE)

/**
 * struct pfmlib_dispatch - a call of pfm_dispatch_events()
 * @request: what holds for all of the events
 * @specs: the events, to which the backend adds their options
 */
struct pfmlib_dispatch {
	struct pfmlib_request request;
	struct pfm_event_spec specs[PFM_MAX_EVENTS];
};

#pragma GCC visibility push(hidden)

/**
 * pfmlib_begin_dispatch() - take the events and limits of a call
 * @call: receives them
 * @in: the program's input, whose indexes have been checked
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_INVAL or _TOOMANY.
 */
pfm_err_t pfmlib_begin_dispatch(struct pfmlib_dispatch *call,
				const pfmlib_input_param_t *in);

/**
 * pfmlib_set_options() - give an event its counter mask and its flags
 * @spec: the event
 * @cnt_mask: the counter mask. As in libpfm-3, it is ignored if the table gives
 *	the event one of its own
 * @flags: PFM_EVENT_*
 * @known_flags: the flags that this type of PMU has
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_INVAL.
 */
pfm_err_t pfmlib_set_options(struct pfm_event_spec *spec,
			     unsigned long cnt_mask, unsigned int flags,
			     unsigned int known_flags);

/**
 * pfmlib_end_dispatch() - encode the events of a call
 * @call: the events, with their options
 * @out: an empty output, which receives the registers
 *
 * Return: as pfm_dispatch_events().
 */
pfm_err_t pfmlib_end_dispatch(struct pfmlib_dispatch *call,
			      pfmlib_output_param_t *out);

/**
 * pfmlib_check_query() - check a call that only some types of PMU have
 * @e: the event that the call asks about
 * @type: a type that has the call
 * @or_type: another type that has it, or PFMLIB_NO_PMU
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_INVAL.
 */
pfm_err_t pfmlib_check_query(const pfmlib_event_t *e, int type, int or_type);

#pragma GCC visibility pop

#endif /* PFMLIB_OPTIONS_H */
