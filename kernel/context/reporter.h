/* SPDX-License-Identifier: GPL-2.0-only */
/* Making a context hear of tasks, and ending that. */
#ifndef _PFM_CONTEXT_REPORTER_H
#define _PFM_CONTEXT_REPORTER_H

#include "context/context.h"

int pfm_reporter_add(struct pfm_context *ctx, struct pfm_reason *why);
void pfm_reporter_free(struct pfm_context *ctx);

#endif /* _PFM_CONTEXT_REPORTER_H */
