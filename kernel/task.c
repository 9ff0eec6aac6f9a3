// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hooks on the scheduler's tracepoints, and what a fork, an exec or an exit
 * means for a member. They run in the task concerned, and cannot sleep.
 */
#include <linux/tracepoint.h>

#include "cpu.h"
#include "member.h"

static void lose_thread(struct pfm_context *ctx, int error)
{
	ctx->lost++;
	if (error == -ENOMEM)
		pfm_limit_applied(ctx, PFM_LIMIT_MEMORY);
}

static void inherit(struct pfm_member *parent, struct task_struct *child)
{
	unsigned long off = READ_ONCE(parent->halts) & BIT(PFM_HALT_OFF);
	struct pfm_context *ctx = parent->ctx;
	struct pfm_member *member;

	/* Loading a whole process may have got to the child before we did. */
	member = pfm_member_of(child);
	if (member && member->ctx == ctx)
		return;

	member = pfm_member_add(ctx, child, READ_ONCE(parent->set), off);
	if (IS_ERR(member))
		lose_thread(ctx, PTR_ERR(member));
}

static void on_fork(void *data, struct task_struct *parent,
		    struct task_struct *child)
{
	u32 follow = same_thread_group(parent, child) ?
			     PFM_FL_GROUP :
			     PFM_FL_INHERIT_PROCESSES;
	struct pfm_member *member;

	rcu_read_lock();
	member = pfm_member_of(parent);
	if (member && member->ctx->flags & follow) {
		spin_lock(&member->ctx->lock);
		if (member->task && member->ctx->loaded)
			inherit(member, child);
		spin_unlock(&member->ctx->lock);
	}
	rcu_read_unlock();
}

static void retire(struct pfm_member *member)
{
	struct pfm_context *ctx = member->ctx;

	pfm_member_evict(member);
	spin_lock(&ctx->lock);
	if (member->task) {
		pfm_member_leave(member);
		if (member->id && !(ctx->flags & PFM_FL_KEEP_EXITED))
			pfm_member_free(member);
	}
	spin_unlock(&ctx->lock);
}

static void on_exit(void *data, PFM_EXIT_ARGS(task))
{
	struct pfm_member *member;

	rcu_read_lock();
	member = pfm_member_of(task);
	if (member)
		retire(member);
	rcu_read_unlock();
}

static void follow_exec(struct pfm_member *member)
{
	struct pfm_context *ctx = member->ctx;
	bool forbidden = false, start = false;

	spin_lock(&ctx->lock);
	pfm_view_disarm(member);
	if (member->task && ctx->loaded) {
		/* A thread that is not the leader takes the leader's id. */
		pfm_member_identify(member);
		forbidden = !ctx->loader_capable && !pfm_current_dumpable();
		start = !forbidden && ctx->start_at_exec;
	}
	if (forbidden)
		lose_thread(ctx, -EPERM);
	if (start) {
		ctx->start_at_exec = false;
		clear_bit(PFM_HALT_STOPPED, &ctx->halts);
	}
	spin_unlock(&ctx->lock);

	if (forbidden)
		retire(member);
	else if (start && member->id)
		pfm_context_refresh(ctx);
	else if (start) /* Without the mutex, ctx->member is not ours to read. */
		pfm_member_change(member, NULL, NULL);
}

static void on_exec(void *data, struct task_struct *task, pid_t old_pid,
		    struct linux_binprm *binprm)
{
	struct pfm_member *member;

	rcu_read_lock();
	member = pfm_member_of(task);
	if (member)
		follow_exec(member);
	rcu_read_unlock();
}

static struct hook {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint;
} hooks[] = {
	{ "sched_switch", pfm_switch },
	{ "sched_process_fork", on_fork },
	{ "sched_process_exec", on_exec },
	{ "sched_process_exit", on_exit },
};

static void match(struct tracepoint *tracepoint, void *data)
{
	struct hook *hook = data;

	if (!strcmp(tracepoint->name, hook->name))
		hook->tracepoint = tracepoint;
}

/* The tracepoints are not exported, but the list of them is. */
int pfm_hooks_init(void)
{
	for (int i = 0; i < ARRAY_SIZE(hooks); i++) {
		for_each_kernel_tracepoint(match, &hooks[i]);
		if (!hooks[i].tracepoint) {
			pr_err("the kernel has no tracepoint %s\n",
			       hooks[i].name);
			return -ENODEV;
		}
	}
	return 0;
}

static void unregister_first(int count)
{
	while (count--)
		tracepoint_probe_unregister(hooks[count].tracepoint,
					    hooks[count].probe, NULL);
}

int pfm_hooks_register(void)
{
	for (int i = 0; i < ARRAY_SIZE(hooks); i++) {
		int error = tracepoint_probe_register(hooks[i].tracepoint,
						      hooks[i].probe, NULL);

		if (error) {
			unregister_first(i);
			return error;
		}
	}
	return 0;
}

/* Calls still under way find no member. Only module exit waits for them. */
void pfm_hooks_unregister(void)
{
	unregister_first(ARRAY_SIZE(hooks));
}
