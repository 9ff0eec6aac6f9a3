/* SPDX-License-Identifier: MIT */
/* The first step of encoding, which looks at one event by itself. */
#ifndef PFMLIB_PREPARE_H
#define PFMLIB_PREPARE_H

#include "request.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_prepare() - check an event, and work out its selector and its counters
 * @spec: the event, which must outlive @hw
 * @plm: the privilege levels to count at if the event names none
 * @hw: receives the result
 *
 * Return: as pfm_get_event_traits().
 */
pfm_err_t pfmlib_prepare(const struct pfm_event_spec *spec, unsigned int plm,
			 struct pfmlib_hw_event *hw);

/**
 * pfmlib_keep_off_ibs() - make an event fit for a context that only counts
 * @spec: the event. On AMD, it loses its precision
 *
 * The count of an IBS unit is an estimate, and takes in all privilege levels. So
 * whatever only counts passes its events through here.
 *
 * Return: as pfmlib_prepare(), or PFMLIB_ERR_INVAL if the event cannot do without
 * IBS.
 */
pfm_err_t pfmlib_keep_off_ibs(struct pfm_event_spec *spec);

/**
 * pfmlib_check_plm() - check that a counter can count at some privilege levels
 * @plm: the levels
 * @whose: the words that start the reason, such as "the default"
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_INVAL.
 */
pfm_err_t pfmlib_check_plm(unsigned int plm, const char *whose);

#pragma GCC visibility pop

#endif /* PFMLIB_PREPARE_H */
