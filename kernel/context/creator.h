/* SPDX-License-Identifier: GPL-2.0-only */
/* Saying who created a context, to those who may know. */
#ifndef _PFM_CONTEXT_CREATOR_H
#define _PFM_CONTEXT_CREATOR_H

#include "context/access.h"

bool pfm_may_see(const struct pfm_context *ctx,
		 const struct pfm_caller *caller);
u32 pfm_creator_uid(const struct pfm_context *ctx);
bool pfm_creator_has_ended(const struct pfm_context *ctx);
__cold void pfm_blame(const struct pfm_context *ctx,
		      const struct pfm_caller *caller);

#endif /* _PFM_CONTEXT_CREATOR_H */
