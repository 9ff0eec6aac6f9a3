// SPDX-License-Identifier: GPL-2.0-only
/* A context that has a task ring has a reporter, from its creation to its end. */
#include "base/format.h"
#include "base/reason.h"
#include "context/mmap_probe.h"
#include "context/reporter.h"
#include "context/reports.h"
#include "output/ring.h"

/* This covers changes to pfm_system_reporters. */
static DEFINE_MUTEX(list_mutex);

/* Have a new context, whose buffer has a task ring, hear of tasks. */
int pfm_reporter_add(struct pfm_context *ctx, struct pfm_reason *why)
{
	struct pfm_reporter *reporter =
		pfm_alloc(ctx->quota, sizeof(*reporter));
	int error;

	if (!reporter)
		return pfm_no_memory(why, "the task ring");
	error = pfm_mmap_probe_get(why);
	if (error) {
		pfm_free(reporter);
		return error;
	}
	reporter->ctx = ctx;
	reporter->with_data = ctx->common.buffer->task_ring->flags &
			      PFM_RING_DATA;
	spin_lock_init(&reporter->lock);
	ctx->reporter = reporter;
	if (ctx->flags & PFM_FL_SYSTEM_WIDE) {
		mutex_lock(&list_mutex);
		hlist_add_head_rcu(&reporter->node, &pfm_system_reporters);
		mutex_unlock(&list_mutex);
	}
	return 0;
}

/* Undo that after the last unload. From then on, nobody touches the ring. */
void pfm_reporter_free(struct pfm_context *ctx)
{
	struct pfm_reporter *reporter = ctx->reporter;

	mutex_lock(&list_mutex);
	hlist_del_init_rcu(&reporter->node);
	mutex_unlock(&list_mutex);

	/* Wait for a writer that found the context still loaded. */
	spin_lock(&reporter->lock);
	spin_unlock(&reporter->lock);
	pfm_free_rcu(reporter);
	pfm_mmap_probe_put();
}
