// SPDX-License-Identifier: MIT
/* Describe and encode parsed events. */
#include <string.h>

#include "../base/report.h"
#include "../encoder/alias.h"
#include "../encoder/encode.h"
#include "../encoder/prepare.h"
#include "../encoder/request.h"
#include "init.h"
#include "setup.h"

pfm_err_t pfm_get_event_traits(const struct pfm_event_spec *spec,
			       struct pfm_event_traits *traits)
{
	struct pfmlib_hw_event hw;
	pfm_err_t err;

	if (!spec || !traits)
		return pfmlib_null("an argument");
	err = pfmlib_initialize() ?: pfmlib_prepare(spec, PFM_PLM3, &hw);
	if (err)
		return err;
	*traits = (struct pfm_event_traits){
		.selector = hw.selector,
		.pmds = hw.counters,
		.flags = hw.traits,
	};
	return PFMLIB_SUCCESS;
}

pfm_err_t pfm_get_event_alias(unsigned int index, const char **alias,
			      const char **event)
{
	static char texts[NR_ALIASES][PFM_EVENT_NAME_LEN];
	pfm_err_t err = pfmlib_initialize();

	if (err)
		return err;
	if (!alias || !event)
		return pfmlib_null("a result pointer");
	for (int id = ALIAS_END + 1; id < NR_ALIASES; id++) {
		struct pfmlib_text text = { 0 };

		if (!pfmlib_alias_works(&pfmlib_pmu, id) || index--)
			continue;
		pfmlib_add_alias_event(&text, &pfmlib_pmu, id);
		text.s[sizeof(texts[id]) - 1] = '\0';
		*alias = pfmlib_alias_name(id);
		*event = pfmlib_keep_text(texts[id], text.s);
		return PFMLIB_SUCCESS;
	}
	return pfmlib_fail(PFMLIB_ERR_NOTFOUND, "there are no more aliases");
}

pfm_err_t pfm_encode_events(const struct pfm_event_spec *specs,
			    unsigned int count,
			    const struct pfm_event_setup *setup,
			    pfmlib_output_param_t *regs)
{
	struct pfmlib_request request;

	if ((!specs && count) || !regs)
		return pfmlib_null("an argument");
	memset(regs, 0, sizeof(*regs));
	return pfmlib_begin_request(&request, setup) ?:
		       pfmlib_encode(&request, specs, count, regs);
}
