// SPDX-License-Identifier: GPL-2.0-only
/*
 * Anybody may learn that a context exists, and of what kind it is. Whose it is,
 * and what it measures, is for its own user and for those with the capability.
 */
#include <linux/cred.h>

#include "context/creator.h"

/* Return true if the caller may learn whose @ctx is, and what it measures. */
bool pfm_may_see(const struct pfm_context *ctx, const struct pfm_caller *caller)
{
	if (uid_eq(ctx->common.user, current_uid()) &&
	    !ctx->creator_privileged && !ctx->common.loader_capable)
		return true;
	return pfm_capable(caller);
}

/* Return the user who created @ctx, as the caller knows them. */
u32 pfm_creator_uid(const struct pfm_context *ctx)
{
	return from_kuid_munged(current_user_ns(), ctx->common.user);
}

bool pfm_creator_has_ended(const struct pfm_context *ctx)
{
	return !pid_has_task(ctx->creator, PIDTYPE_TGID);
}

/**
 * pfm_blame() - add to the caller's last refusal whose context was in the way
 * @ctx: that context. The caller holds a lock that keeps it from being unloaded
 * @caller: who has been refused
 */
void pfm_blame(const struct pfm_context *ctx, const struct pfm_caller *caller)
{
	struct pfarg_reason last = pfm_last_reason(caller->why);
	const char *name = ctx->creator_name;

	if (pfm_may_see(ctx, caller))
		pfm_explain(caller->why,
			    "%s; it belongs to user %u, process %d (%*pE%s)",
			    last.text, pfm_creator_uid(ctx),
			    pid_vnr(ctx->creator), (int)strlen(name), name,
			    pfm_creator_has_ended(ctx) ? ", ended" : "");
	else
		pfm_explain(
			caller->why,
			"%s; it is another user's: root's \"perfmon who\" says whose",
			last.text);
}
