// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hooks on the scheduler's tracepoints, and what a fork, an exec or an exit
 * means for a member. They run in the task concerned, and cannot sleep.
 */
#include <linux/tracepoint.h>

#include "context/fast.h"
#include "cpu/blocking.h"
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
	if (member && pfm_context_of(member)->flags & follow) {
		spin_lock(&pfm_context_of(member)->lock);
		if (member->task && pfm_context_of(member)->loaded)
			pfm_inherit(member, child);
		spin_unlock(&pfm_context_of(member)->lock);
	}
	rcu_read_unlock();
}

static void retire(struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);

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
	struct pfm_context *ctx = pfm_context_of(member);
	bool forbidden = false, start = false;

	spin_lock(&ctx->lock);
	pfm_fast_disarm(member);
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
		clear_bit(PFM_HALT_STOPPED, &ctx->common.halts);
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
	{ "sched_switch", pfm_on_switch },
	{ "task_newtask", on_fork },
	{ "sched_process_exec", on_exec },
	{ "sched_process_exit", on_exit },
};

/* Only contexts with PFM_FL_NOTIFY_BLOCK need these. */
static struct hook block_hooks[] = {
	{ "signal_deliver", pfm_on_signal },
	{ PFM_ARCH_RETURN_TRACEPOINT, pfm_on_return },
};

static void match(struct tracepoint *tracepoint, void *data)
{
	struct hook *hook = data;

	if (!strcmp(tracepoint->name, hook->name))
		hook->tracepoint = tracepoint;
}

/* The tracepoints are not exported, but the list of them is. */
static int find_tracepoints(struct hook *list, int count)
{
	for (int i = 0; i < count; i++) {
		for_each_kernel_tracepoint(match, &list[i]);
		if (!list[i].tracepoint) {
			pr_err("the kernel has no tracepoint %s\n",
			       list[i].name);
			return -ENODEV;
		}
	}
	return 0;
}

int pfm_hooks_init(void)
{
	return find_tracepoints(hooks, ARRAY_SIZE(hooks)) ?:
		       find_tracepoints(block_hooks, ARRAY_SIZE(block_hooks));
}

static void unregister_hooks(struct hook *list, int count)
{
	while (count--)
		tracepoint_probe_unregister(list[count].tracepoint,
					    list[count].probe, NULL);
}

static int register_hooks(struct hook *list, int count)
{
	for (int i = 0; i < count; i++) {
		int error = tracepoint_probe_register(list[i].tracepoint,
						      list[i].probe, NULL);

		if (error) {
			unregister_hooks(list, i);
			return error;
		}
	}
	return 0;
}

int pfm_hooks_register(void)
{
	return register_hooks(hooks, ARRAY_SIZE(hooks));
}

/* Calls still under way find no member. Only module exit waits for them. */
void pfm_hooks_unregister(void)
{
	unregister_hooks(hooks, ARRAY_SIZE(hooks));
}

int pfm_block_hooks_register(void)
{
	return register_hooks(block_hooks, ARRAY_SIZE(block_hooks));
}

void pfm_block_hooks_unregister(void)
{
	unregister_hooks(block_hooks, ARRAY_SIZE(block_hooks));
}
