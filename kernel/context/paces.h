/* SPDX-License-Identifier: GPL-2.0-only */
/* Asking for a counter's samples to be paced. */
#ifndef _PFM_CONTEXT_PACES_H
#define _PFM_CONTEXT_PACES_H

#include "context/context.h"

int pfm_write_pace(struct pfm_context *ctx, const struct pfarg_pmr *pmr,
		   struct pfm_reason *why);

#endif /* _PFM_CONTEXT_PACES_H */
