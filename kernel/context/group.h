/* SPDX-License-Identifier: GPL-2.0-only */
/* Describing and controlling the members of a group, one by one. */
#ifndef _PFM_CONTEXT_GROUP_H
#define _PFM_CONTEXT_GROUP_H

#include "context/context.h"

struct pfm_member *pfm_group_member(struct pfm_context *ctx, u32 id,
				    struct pfm_reason *why);
int pfm_group_describe(struct pfm_context *ctx, struct pfarg_member *arg,
		       struct pfm_reason *why);
int pfm_group_control(struct pfm_context *ctx, const struct pfarg_control *arg,
		      const struct pfm_caller *caller);

#endif /* _PFM_CONTEXT_GROUP_H */
