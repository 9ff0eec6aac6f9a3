/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing a PMD, and the attributes that say what its overflow does. */
#ifndef _PFM_CONTEXT_PMDS_H
#define _PFM_CONTEXT_PMDS_H

#include <linux/types.h>

struct pfarg_pmr;
struct pfm_caller;
struct pfm_context;

/**
 * struct pfm_new_attr - a counter's attributes, from either version of the
 *	interface
 * @long_reset: as in struct pfm_attr
 * @short_reset: as in struct pfm_attr
 * @random_mask: as in struct pfm_attr
 * @switch_count: as in struct pfm_attr
 * @eventid: as in struct pfm_attr
 * @reset_pmds: the user's reg_reset_pmds, of PFM_PMD_BV words. It has not been
 *	checked
 * @smpl_pmds: the user's reg_smpl_pmds, of PFM_PMD_BV words. It has not been
 *	checked
 */
struct pfm_new_attr {
	u64 long_reset;
	u64 short_reset;
	u64 random_mask;
	u64 switch_count;
	u64 eventid;
	const u64 *reset_pmds;
	const u64 *smpl_pmds;
};

int pfm_write_pmd(struct pfm_context *ctx, const struct pfarg_pmr *pmr,
		  const struct pfm_new_attr *attr,
		  const struct pfm_caller *caller);
int pfm_write_period(struct pfm_context *ctx, const struct pfarg_pmr *pmr,
		     const struct pfm_caller *caller);

#endif /* _PFM_CONTEXT_PMDS_H */
