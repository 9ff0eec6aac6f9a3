/* SPDX-License-Identifier: MIT */
/*
 * Events that AMD's instruction-based sampling (IBS) samples.
 *
 * There are two sorts. Cycles and retired ops have ordinary counters too, and move
 * to the op unit when they are precise. An event with one of IBS_FLAGS exists only
 * on its unit. Either way the control gets no period, so that the module takes
 * the period from the unit's PMD, as it does for any counter.
 */
#ifndef PFMLIB_IBS_H
#define PFMLIB_IBS_H

#include "request.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_prepare_ibs() - find out what IBS can do for an event, and apply it
 * @hw: an ordinary event of an AMD core, which has its selector and its counters
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOTSUPP or _FEATCOMB.
 */
pfm_err_t pfmlib_prepare_ibs(struct pfmlib_hw_event *hw);

/**
 * pfmlib_prepare_ibs_only() - check an event that has one of IBS_FLAGS
 * @hw: the event, on any processor. It is given its unit
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOTSUPP, _FEATCOMB or _INVAL.
 */
pfm_err_t pfmlib_prepare_ibs_only(struct pfmlib_hw_event *hw);

/**
 * pfmlib_check_ibs() - check how the events of a request use the two units
 * @request: prepared events
 *
 * A unit samples one event at a time. It has to, if another counts what it does.
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOASSIGN.
 */
pfm_err_t pfmlib_check_ibs(const struct pfmlib_request *request);

#pragma GCC visibility pop

#endif /* PFMLIB_IBS_H */
