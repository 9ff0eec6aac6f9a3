/* SPDX-License-Identifier: GPL-2.0-only */
/* The cgroup to which a system-wide context is confined. */
#ifndef _PFM_CONTEXT_CGROUP_H
#define _PFM_CONTEXT_CGROUP_H

#include "context/context.h"

int pfm_set_cgroup(struct pfm_context *ctx, struct cgroup *cgroup,
		   struct pfm_reason *why);

#endif /* _PFM_CONTEXT_CGROUP_H */
