// SPDX-License-Identifier: MIT
/* What the backends share in taking the options of libpfm-3's calls. */
#include "../base/bits.h"
#include "../base/report.h"
#include "../encoder/encode.h"
#include "../encoder/prepare.h"
#include "../encoder/refuse.h"
#include "../encoder/request.h"
#include "../pmu/module.h"
#include "../pmu/numbering.h"
#include "../pmu/pmu.h"
#include "../pmu/table.h"
#include "../pmu/x86.h"
#include "options.h"

pfm_err_t pfmlib_begin_dispatch(struct pfmlib_dispatch *call,
				const pfmlib_input_param_t *in)
{
	pfm_err_t err = pfmlib_check_plm(in->pfp_dfl_plm, "the default");

	call->request = (struct pfmlib_request){
		.pmu = &pfmlib_pmu,
		.pmds = ~pfmlib_taken_counters(),
		.plm = in->pfp_dfl_plm,
		.count = in->pfp_event_count,
	};
	for (unsigned int pmc = 0; pmc < NR_REGISTERS; pmc++)
		if (!pfm_regmask_isset(&in->pfp_unavail_pmcs, pmc))
			call->request.pmcs |= BIT(pmc);

	for (unsigned int i = 0; !err && i < in->pfp_event_count; i++) {
		pfmlib_event_t *e = &call->specs[i].event;

		call->specs[i] =
			(struct pfm_event_spec){ .event = in->pfp_events[i] };
		e->plm = e->plm ?: in->pfp_dfl_plm;
		if (pfmlib_support()->has_umask_default)
			err = pfmlib_add_defaults(e);
	}
	return err;
}

pfm_err_t pfmlib_set_options(struct pfm_event_spec *spec,
			     unsigned long cnt_mask, unsigned int flags,
			     unsigned int known_flags)
{
	if (flags & ~known_flags)
		return pfmlib_refuse(spec, PFMLIB_ERR_INVAL,
				     "unknown flags 0x%x",
				     flags & ~known_flags);
	if (cnt_mask > UINT8_MAX)
		return pfmlib_refuse(
			spec, PFMLIB_ERR_INVAL,
			"the counter mask is %lu, and 255 is the most",
			cnt_mask);
	spec->flags |= flags;
	if (!(pfmlib_table_selector(&spec->event) & SEL_CNT_MASK))
		spec->cnt_mask = (unsigned int)cnt_mask;
	return PFMLIB_SUCCESS;
}

pfm_err_t pfmlib_end_dispatch(struct pfmlib_dispatch *call,
			      pfmlib_output_param_t *out)
{
	return pfmlib_encode(&call->request, call->specs, call->request.count,
			     out);
}

pfm_err_t pfmlib_check_query(const pfmlib_event_t *e, int type, int or_type)
{
	if (pfmlib_ready())
		return PFMLIB_ERR_INVAL;
	if (!e)
		return pfmlib_null("the event");
	if (pfmlib_support()->pmu_type != type &&
	    pfmlib_support()->pmu_type != or_type)
		return pfmlib_fail(PFMLIB_ERR_INVAL, "this call is not for %s",
				   pfmlib_pmu.name);
	return pfmlib_check_masks(&pfmlib_pmu, e) ? PFMLIB_ERR_INVAL :
						    PFMLIB_SUCCESS;
}
