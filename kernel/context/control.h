/* SPDX-License-Identifier: GPL-2.0-only */
/* Starting, stopping and restarting a context, and saying how it is doing. */
#ifndef _PFM_CONTEXT_CONTROL_H
#define _PFM_CONTEXT_CONTROL_H

#include "context/context.h"

int pfm_start(struct pfm_context *ctx, const struct pfarg_start *arg,
	      const struct pfm_caller *caller);
int pfm_stop(struct pfm_context *ctx, struct pfm_reason *why);
int pfm_restart(struct pfm_context *ctx, struct pfm_reason *why);

u32 pfm_state_of(const struct pfm_context *ctx);
void pfm_get_info(struct pfm_context *ctx, struct pfarg_info *info);
int pfm_set_label(struct pfm_context *ctx, const struct pfarg_label *label,
		  struct pfm_reason *why);

#endif /* _PFM_CONTEXT_CONTROL_H */
