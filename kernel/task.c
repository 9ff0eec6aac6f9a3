// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hooks on the scheduler's tracepoints, and what a fork, an exec or an exit
 * means for a member. They run in the task concerned, and cannot sleep.
 */
#include <linux/tracepoint.h>

#include "cpu.h"
#include "member.h"

/*
 * The hook is on task_newtask, which every new task passes. The workers of
 * io_uring and vhost never come to sched_process_fork.
 */
static void on_fork(void *data, struct task_struct *child,
		    PFM_CLONE_FLAGS_TYPE clone_flags)
{
	u32 follow = same_thread_group(current, child) ?
			     PFM_FL_GROUP :
			     PFM_FL_INHERIT_PROCESSES;
	struct pfm_member *member;

	rcu_read_lock();
	member = pfm_member_of(current);
	if (member && member->ctx->flags & follow) {
		spin_lock(&member->ctx->lock);
		if (member->task && member->ctx->loaded)
			pfm_inherit(member, child);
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
		pfm_lose_thread(ctx, -EPERM);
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

struct hook {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint;
};

static struct hook hooks[] = {
	{ "sched_switch", pfm_switch },
	{ "task_newtask", on_fork },
	{ "sched_process_exec", on_exec },
	{ "sched_process_exit", on_exit },
};

/* Only contexts with PFM_FL_NOTIFY_BLOCK need this one. */
static struct hook signal_hook = { "signal_deliver", pfm_on_signal };

static void match(struct tracepoint *tracepoint, void *data)
{
	struct hook *hook = data;

	if (!strcmp(tracepoint->name, hook->name))
		hook->tracepoint = tracepoint;
}

/* The tracepoints are not exported, but the list of them is. */
static int find_tracepoint(struct hook *hook)
{
	for_each_kernel_tracepoint(match, hook);
	if (hook->tracepoint)
		return 0;
	pr_err("the kernel has no tracepoint %s\n", hook->name);
	return -ENODEV;
}

int pfm_hooks_init(void)
{
	int error = find_tracepoint(&signal_hook);

	for (int i = 0; !error && i < ARRAY_SIZE(hooks); i++)
		error = find_tracepoint(&hooks[i]);
	return error;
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

int pfm_signal_hook_register(void)
{
	return tracepoint_probe_register(signal_hook.tracepoint,
					 signal_hook.probe, NULL);
}

void pfm_signal_hook_unregister(void)
{
	tracepoint_probe_unregister(signal_hook.tracepoint, signal_hook.probe,
				    NULL);
}
