/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing a PMC. */
#ifndef _PFM_CONTEXT_PMCS_H
#define _PFM_CONTEXT_PMCS_H

struct pfarg_pmr;
struct pfm_caller;
struct pfm_context;

int pfm_write_pmc(struct pfm_context *ctx, const struct pfarg_pmr *pmr,
		  const struct pfm_caller *caller);

#endif /* _PFM_CONTEXT_PMCS_H */
