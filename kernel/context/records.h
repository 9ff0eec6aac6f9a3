/* SPDX-License-Identifier: GPL-2.0-only */
/* Records, which are the PMDs that do not count. */
#ifndef _PFM_CONTEXT_RECORDS_H
#define _PFM_CONTEXT_RECORDS_H

#include "context/context.h"

int pfm_records_alloc(struct pfm_context *ctx, struct pfm_set *set,
		      struct pfm_reason *why);
int pfm_record_write(struct pfm_context *ctx, struct pfm_set *set,
		     const struct pfarg_pmr *pmr, struct pfm_reason *why);
int pfm_record_read(struct pfm_context *ctx, u32 member_id,
		    struct pfarg_pmr *pmr, struct pfm_set **copied,
		    struct pfm_reason *why);
void pfm_records_forget(struct pfm_member *member);

#endif /* _PFM_CONTEXT_RECORDS_H */
