// SPDX-License-Identifier: MIT
/* Take events through the three steps of encoding. */
#include "../base/report.h"
#include "../base/text.h"
#include "../pmu/pmu.h"
#include "emit.h"
#include "encode.h"
#include "plan.h"
#include "prepare.h"
#include "refuse.h"
#include "request.h"

static void show(const struct pfmlib_request *request,
		 const pfmlib_output_param_t *out)
{
	for (unsigned int i = 0; i < out->pfp_pmc_count; i++)
		pfmlib_print("libpfm3: PMC%u (MSR 0x%llx) = 0x%llx\n",
			     out->pfp_pmcs[i].reg_num,
			     out->pfp_pmcs[i].reg_addr,
			     out->pfp_pmcs[i].reg_value);
	for (unsigned int i = 0; i < request->count; i++) {
		struct pfmlib_text name = { 0 };

		pfmlib_add_name(&name, request->hw_events[i].spec);
		pfmlib_print("libpfm3: PMD%u (MSR 0x%llx) counts %s\n",
			     out->pfp_pmds[i].reg_num,
			     out->pfp_pmds[i].reg_addr, name.s);
	}
}

pfm_err_t pfmlib_too_many(unsigned int count)
{
	return pfmlib_fail(PFMLIB_ERR_NOASSIGN,
			   "%u events are too many for the %u counters of %s",
			   count, pfmlib_support()->num_cnt, pfmlib_pmu.name);
}

pfm_err_t pfmlib_encode(struct pfmlib_request *request,
			const struct pfm_event_spec *specs, unsigned int count,
			pfmlib_output_param_t *out)
{
	pfm_err_t err = PFMLIB_SUCCESS;

	if (count > PFM_MAX_EVENTS)
		return pfmlib_too_many(count);
	for (unsigned int i = 0; !err && i < count; i++)
		err = pfmlib_prepare(&specs[i], request->plm,
				     &request->hw_events[i]);
	request->count = count;
	err = err ?: pfmlib_plan(request);
	if (err)
		return err;

	pfmlib_emit_counters(request, out);
	if (pfmlib_pmu.backend->finish)
		pfmlib_pmu.backend->finish(request, out);
	if (pfmlib_is_verbose())
		show(request, out);
	return PFMLIB_SUCCESS;
}
