/* SPDX-License-Identifier: MIT */
/* The branch stack, which Intel and AMD call the last branch record (LBR). */
#ifndef PFMLIB_BRANCHES_H
#define PFMLIB_BRANCHES_H

#include "request.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_check_branches() - check that the PMU can record the branches asked for
 * @request: a request for branches
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOTSUPP or _INVAL.
 */
pfm_err_t pfmlib_check_branches(const struct pfmlib_request *request);

/**
 * pfmlib_branch_select() - compute the value of PMC_LBR_SELECT
 * @request: a request that has passed that check
 */
uint64_t pfmlib_branch_select(const struct pfmlib_request *request);

#pragma GCC visibility pop

#endif /* PFMLIB_BRANCHES_H */
