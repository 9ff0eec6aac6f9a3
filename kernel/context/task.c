// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a fork, an exec, a new name or an exit means for a member, and for the
 * contexts that report their tasks. No probe can sleep. So it cannot take the
 * context's mutex, and must allow for an unload that is going on at the same
 * time.
 */
#include <linux/sched/signal.h>

#include "context/fast.h"
#include "context/inherit.h"
#include "context/mappings.h"
#include "context/member.h"
#include "context/records.h"
#include "context/reports.h"
#include "context/software.h"
#include "context/task.h"
#include "cpu/bind.h"
#include "cpu/owner.h"

static void follow_fork(struct pfm_member *member, struct task_struct *child)
{
	u32 follows = same_thread_group(current, child) ?
			      PFM_FL_GROUP :
			      PFM_FL_INHERIT_PROCESSES;
	struct pfm_context *ctx = pfm_context_of(member);

	if (!(ctx->flags & follows))
		return;
	spin_lock(&ctx->lock);
	if (member->task && ctx->loaded)
		pfm_inherit(member, child);
	spin_unlock(&ctx->lock);
	pfm_report_task(ctx, PFM_REPORT_FORK, child, child->comm);
}

/*
 * This is the probe on task_newtask, which every new task passes. The workers
 * of io_uring and vhost never come to sched_process_fork.
 */
void pfm_on_fork(void *data, struct task_struct *child,
		 PFM_CLONE_FLAGS_TYPE clone_flags)
{
	struct pfm_member *member;

	rcu_read_lock();
	pfm_for_each_member(member, current)
		follow_fork(member, child);
	pfm_report_any_task(PFM_REPORT_FORK, child, child->comm);
	rcu_read_unlock();
}

/*
 * The member stays readable, unless it is in a group that does not keep exited
 * members.
 */
static void follow_exit(struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);

	pfm_member_evict(member);
	pfm_report_task(ctx, PFM_REPORT_EXIT, current, current->comm);
	spin_lock(&ctx->lock);
	if (member->task) {
		pfm_member_leave(member);
		if (pfm_in_group(member) && !(ctx->flags & PFM_FL_KEEP_EXITED))
			pfm_member_free(member);
	}
	spin_unlock(&ctx->lock);
}

/*
 * This is the probe on sched_process_exit. If the thread has several members,
 * all stop counting at once. Otherwise one that has never had a turn would get a
 * moment after the others, and its count would pass for 0.
 */
void pfm_on_exit(void *data, PFM_EXIT_ARGS(task))
{
	struct pfm_member *member;

	rcu_read_lock();
	member = pfm_first_member(task);
	if (member && pfm_next_member(member, task))
		pfm_unbind_caller();
	pfm_for_each_member(member, task)
		follow_exit(member);
	pfm_report_any_task(PFM_REPORT_EXIT, task, task->comm);
	rcu_read_unlock();
}

/*
 * A program that is not dumpable, such as a set-uid one, may be measured only
 * with the capability. If the loader lacked that, the member ends as if its
 * thread had exited, and is reported as lost.
 */
static void follow_exec(struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);
	bool forbidden = false, start = false;

	if (READ_ONCE(ctx->start_at_exec) && pfm_is_group(ctx))
		pfm_software_collect(ctx);
	spin_lock(&ctx->lock);
	pfm_fast_disarm(member);
	if (member->task && ctx->loaded) {
		/*
		 * The thread's id may have changed, because an exec gives it
		 * the leader's.
		 */
		pfm_member_identify(member);
		forbidden = !ctx->common.loader_capable &&
			    !pfm_is_dumpable(current);
		start = !forbidden && ctx->start_at_exec;
	}
	if (forbidden)
		ctx->lost++;
	if (start) {
		ctx->start_at_exec = false;
		clear_bit(PFM_HALT_STOPPED, &ctx->common.halts);
	}
	spin_unlock(&ctx->lock);

	if (forbidden) {
		follow_exit(member);
		return;
	}
	if (ctx->has_records)
		pfm_records_forget(member);
	if (member->software)
		WRITE_ONCE(member->software->exec, PFM_EXEC_NONE);
	pfm_report_task(ctx, PFM_REPORT_EXEC, current, current->comm);
	if (start && pfm_in_group(member))
		pfm_group_refresh(&ctx->common);
	else if (start)
		pfm_member_refresh(member);
}

/*
 * This is the probe on sched_process_exec, which comes before the new program's
 * first instruction.
 */
void pfm_on_exec(void *data, struct task_struct *task, pid_t old_pid,
		 struct linux_binprm *binprm)
{
	struct pfm_member *member;

	rcu_read_lock();
	pfm_for_each_member(member, task)
		follow_exec(member);
	pfm_report_any_task(PFM_REPORT_EXEC, task, task->comm);
	pfm_report_new_program();
	rcu_read_unlock();
}

/* An exec renames its task as soon as the old program has gone. */
static void begin_exec(void)
{
	struct pfm_member *member;

	rcu_read_lock();
	pfm_for_each_member(member, current) {
		bool starts = READ_ONCE(pfm_context_of(member)->start_at_exec);

		if (member->software)
			pfm_software_begin_exec(member, starts);
	}
	rcu_read_unlock();
}

/*
 * This is the probe on task_rename, which may run in another of the process's
 * threads. The name that an exec gives is reported by the exec hook.
 */
void pfm_on_rename(void *data, struct task_struct *task, const char *name)
{
	struct pfm_member *member;

	if (task == current && task->in_execve) {
		begin_exec();
		return;
	}
	rcu_read_lock();
	pfm_for_each_member(member, task)
		pfm_report_task(pfm_context_of(member), PFM_REPORT_NAME, task,
				name);
	pfm_report_any_task(PFM_REPORT_NAME, task, name);
	rcu_read_unlock();
}
