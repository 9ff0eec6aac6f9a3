// SPDX-License-Identifier: GPL-2.0-only
/*
 * A context holds a reference to its cgroup. That does not keep anybody from
 * removing the cgroup, which then simply has no more tasks.
 */
#include <linux/cgroup.h>

#include "base/reason.h"
#include "context/cgroup.h"
#include "context/optional_probes.h"

static int prepare(struct pfm_context *ctx, struct pfm_reason *why)
{
	int error;

	if (!(ctx->flags & PFM_FL_SYSTEM_WIDE) || !pfm_shares(&ctx->common))
		return pfm_refuse(
			why, -EINVAL,
			"only a context with PFM_FL_SYSTEM_WIDE and PFM_FL_SHARE can have a cgroup");
	if (pfm_is_loaded(ctx))
		return pfm_refuse(why, -EBUSY,
				  "a loaded context's cgroup cannot change");
	error = pfm_need_probes(ctx, PFM_PROBES_CGROUPS);
	return error ? pfm_refuse(why, error, "cannot hook into cgroups") : 0;
}

/*
 * Give the context a cgroup, in place of any that it has. This consumes the
 * caller's reference to @cgroup, even if it fails.
 */
int pfm_set_cgroup(struct pfm_context *ctx, struct cgroup *cgroup,
		   struct pfm_reason *why)
{
	int error = prepare(ctx, why);

	if (!error)
		cgroup = xchg(&ctx->common.cgroup, cgroup);
	if (cgroup)
		cgroup_put(cgroup);
	return error;
}
