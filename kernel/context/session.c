// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which contexts may be loaded at the same time. A thread can run on any CPU,
 * so per-thread sessions and system-wide ones exclude each other. A CPU has at
 * most one system-wide session.
 */
#include <linux/file.h>

#include "base/reason.h"
#include "context/context.h"
#include "context/program.h"
#include "context/reservations.h"
#include "context/session.h"

/*
 * The lock covers both numbers, and the CPUs that have a system-wide session.
 */
static DEFINE_SPINLOCK(sessions_lock);
static struct cpumask session_cpus;
unsigned int pfm_task_sessions;
unsigned int pfm_sys_sessions;

/* Count a new session and return NULL, or else say what stands in its way. */
static const char *add_session(struct pfm_context *ctx)
{
	lockdep_assert_held(&sessions_lock);
	if (!(ctx->flags & PFM_FL_SYSTEM_WIDE)) {
		if (pfm_sys_sessions)
			return "a system-wide context is loaded, which excludes per-thread ones";
		pfm_task_sessions++;
		return NULL;
	}
	if (pfm_task_sessions)
		return "a per-thread context is loaded, which excludes system-wide ones";
	if (cpumask_test_and_set_cpu(ctx->target_cpu, &session_cpus))
		return "another context is loaded on that CPU";
	pfm_sys_sessions++;
	return NULL;
}

static noinline int admit_units(struct pfm_context *ctx, struct pfm_reason *why)
{
	int error = 0;

	for (unsigned int i = 0; !error && i < ctx->nr_sets; i++)
		error = pfm_program_check(&ctx->sets[i]->program, why);
	if (!error)
		error = pfm_reserve_units(ctx, why);
	if (error)
		pfm_session_close(ctx);
	return error;
}

/*
 * Make room for a context that is about to be loaded, and reserve its units.
 * This may sleep.
 */
int pfm_session_open(struct pfm_context *ctx, struct pfm_reason *why)
{
	const char *obstacle;

	spin_lock(&sessions_lock);
	obstacle = add_session(ctx);
	spin_unlock(&sessions_lock);
	if (obstacle)
		return pfm_refuse(why, -EBUSY, "%s", obstacle);
	return ctx->uses_units ? admit_units(ctx, why) : 0;
}

/*
 * Give up all that the session held. The exit hook can call this, so it does
 * not sleep.
 */
void pfm_session_close(struct pfm_context *ctx)
{
	if (ctx->reservations)
		pfm_drop_reservations(ctx);
	spin_lock(&sessions_lock);
	if (ctx->flags & PFM_FL_SYSTEM_WIDE) {
		cpumask_clear_cpu(ctx->target_cpu, &session_cpus);
		pfm_sys_sessions--;
	} else {
		pfm_task_sessions--;
	}
	spin_unlock(&sessions_lock);

	/*
	 * If this is the last reference, fput() defers the release to a context
	 * that can sleep.
	 */
	if (ctx->persistent_file)
		fput(ctx->persistent_file);
	ctx->persistent_file = NULL;
}

/**
 * pfm_session_leave() - take one off ctx->live, and end the session if that was
 *	the last
 * @ctx: the context
 *
 * Members that stay readable after their threads have exited are freed by the
 * next unload.
 *
 * Context: The caller holds the context's lock, and need not hold its mutex.
 */
void pfm_session_leave(struct pfm_context *ctx)
{
	lockdep_assert_held(&ctx->lock);
	if (--ctx->live || !ctx->loaded)
		return;
	pfm_session_close(ctx);
	WRITE_ONCE(ctx->loaded, false);
	if (ctx->announce_end)
		pfm_post(&ctx->common.messages, PFM_MSG_END);
}
