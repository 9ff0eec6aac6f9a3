// SPDX-License-Identifier: MIT
/*
 * pfm_dispatch_events() makes the checks that all PMUs share, and leaves the
 * rest to the PMU's backend.
 */
#include <string.h>

#include <perfmon/pfmlib_amd64.h>

#include "../base/report.h"
#include "../encoder/encode.h"
#include "../pmu/pmu.h"
#include "../pmu/table.h"

/* A program that wants only AMD's instruction-based sampling needs no input. */
static bool wants_ibs(const void *model_in)
{
	const pfmlib_amd64_input_param_t *options = model_in;

	return pfmlib_support()->pmu_type == PFMLIB_AMD64_PMU && options &&
	       options->flags;
}

pfm_err_t pfm_dispatch_events(pfmlib_input_param_t *in, void *model_in,
			      pfmlib_output_param_t *out, void *model_out)
{
	static pfmlib_input_param_t no_events = { .pfp_dfl_plm = PFM_PLM3 };
	pfm_err_t err = pfmlib_ready();

	if (err)
		return err;
	if (!in && wants_ibs(model_in))
		in = &no_events;
	if (!in || !out)
		return pfmlib_null("the input or the output");
	memset(out, 0, sizeof(*out));

	if (!in->pfp_dfl_plm)
		return pfmlib_fail(PFMLIB_ERR_INVAL,
				   "pfp_dfl_plm names no privilege level");
	if (in->pfp_event_count >= PFMLIB_MAX_PMCS)
		return pfmlib_fail(PFMLIB_ERR_INVAL, "pfp_event_count is %u",
				   in->pfp_event_count);
	if (in->pfp_event_count > pfmlib_support()->num_cnt)
		return pfmlib_too_many(in->pfp_event_count);
	for (unsigned int i = 0; !err && i < in->pfp_event_count; i++)
		err = pfmlib_check_event(&in->pfp_events[i]);
	if (err)
		return err;
	return pfmlib_support()->dispatch_events(in, model_in, out, model_out);
}
