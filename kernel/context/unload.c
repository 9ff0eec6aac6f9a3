// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unloading ends the session, if the last member's exit has not, and frees
 * every member.
 */
#include "context/member.h"
#include "context/session.h"
#include "context/unload.h"

static void remove_member(struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);

	pfm_member_evict(member);
	spin_lock(&ctx->lock);
	pfm_member_leave(member);
	pfm_member_free(member);
	spin_unlock(&ctx->lock);
}

/**
 * pfm_unload() - take a context off its targets, and free its members
 * @ctx: the context. It need not be loaded. Its counts, or a group's totals,
 *	stay readable
 *
 * Context: The caller holds the mutex, or the last reference. This may sleep.
 */
void pfm_unload(struct pfm_context *ctx)
{
	bool was_loaded;

	/*
	 * From here on no thread joins, so the walk below finds every member.
	 */
	spin_lock(&ctx->lock);
	was_loaded = ctx->loaded;
	WRITE_ONCE(ctx->loaded, false);
	ctx->unloads++;
	spin_unlock(&ctx->lock);

	if (pfm_is_group(ctx))
		pfm_members_each(ctx, remove_member);
	else if (ctx->member)
		remove_member(ctx->member);
	ctx->live = 0;
	if (was_loaded)
		pfm_session_close(ctx);
}
