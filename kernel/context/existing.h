/* SPDX-License-Identifier: GPL-2.0-only */
/* Reporting the names and the mappings that tasks had before the load. */
#ifndef _PFM_CONTEXT_EXISTING_H
#define _PFM_CONTEXT_EXISTING_H

#include "context/context.h"

int pfm_report_existing(struct pfm_context *ctx, struct pfarg_cursor *cursor,
			const struct pfm_caller *caller);

#endif /* _PFM_CONTEXT_EXISTING_H */
