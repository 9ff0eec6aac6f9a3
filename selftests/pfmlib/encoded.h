/* SPDX-License-Identifier: MIT */
/* Encoding a list of events, with the result as a text that a test can compare. */
#ifndef SELFTESTS_PFMLIB_ENCODED_H
#define SELFTESTS_PFMLIB_ENCODED_H

#include "harness.h"

static pfmlib_output_param_t regs;

/* Return: the PMCs that were encoded last, as "NUMBER=VALUE ...". */
static inline const char *pmcs(void)
{
	static struct pfmlib_text text;

	text.len = 0;
	for (unsigned int i = 0; i < regs.pfp_pmc_count; i++)
		pfmlib_add(&text, "%s%u=%llx", i ? " " : "",
			   regs.pfp_pmcs[i].reg_num,
			   regs.pfp_pmcs[i].reg_value);
	return text.s;
}

/* Return: the PMCs of @list, or the reason. */
static inline const char *encode(const char *list, pfm_err_t *err)
{
	struct pfm_event_spec *specs = NULL;
	unsigned int count = 0;

	*err = pfm_parse_events(list, &specs, &count);
	*err = *err ?: pfm_encode_events(specs, count, NULL, &regs);
	free(specs);
	return *err ? pfm_event_reason() : pmcs();
}

#endif /* SELFTESTS_PFMLIB_ENCODED_H */
