// SPDX-License-Identifier: MIT
/* Name an event in a message, such as the reason for refusing it. */
#include <stdarg.h>

#include "../base/report.h"
#include "../base/text.h"
#include "../pmu/table.h"
#include "ibs_terms.h"
#include "refuse.h"

void pfmlib_add_name(struct pfmlib_text *text,
		     const struct pfm_event_spec *spec)
{
	const pfmlib_event_t *e = &spec->event;

	if (spec->name[0]) {
		pfmlib_add(text, "%.*s", (int)sizeof(spec->name), spec->name);
	} else if (spec->flags & IBS_FLAGS) {
		pfmlib_add_ibs_event(text, spec);
	} else if (spec->flags & PFM_EVENT_RAW) {
		pfmlib_add(text, "r%04" PRIx64, spec->raw);
	} else {
		pfmlib_add(text, "%s", pfmlib_event_name(e->event));
		for (unsigned int i = 0; i < e->num_masks; i++)
			pfmlib_add(text, ":%s",
				   pfmlib_mask_name(e->event,
						    e->unit_masks[i]));
	}
}

void pfmlib_explain_event(const struct pfm_event_spec *spec, const char *fmt,
			  ...)
{
	struct pfmlib_text name = { 0 };
	char why[352];
	va_list args;

	va_start(args, fmt);
	vsnprintf(why, sizeof(why), fmt, args);
	va_end(args);
	pfmlib_add_name(&name, spec);
	pfmlib_explain("%.400s: %s", name.s, why);
}
