/* SPDX-License-Identifier: MIT */
/* The options of pfm_dispatch_events() for AMD's instruction-based sampling. */
#ifndef PFMLIB_AMD_IBS_H
#define PFMLIB_AMD_IBS_H

#include <perfmon/pfmlib_amd64.h>

#include "options.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_end_ibs_dispatch() - encode the events of a call, and then its IBS units
 * @call: the events, with their options. There may be none
 * @options: the program's options, whose flags are not 0
 * @out: an empty output, which receives the registers
 * @bases: receives the place of each unit in @out
 *
 * Return: as pfm_dispatch_events().
 */
pfm_err_t pfmlib_end_ibs_dispatch(struct pfmlib_dispatch *call,
				  const pfmlib_amd64_input_param_t *options,
				  pfmlib_output_param_t *out,
				  pfmlib_amd64_output_param_t *bases);

#pragma GCC visibility pop

#endif /* PFMLIB_AMD_IBS_H */
