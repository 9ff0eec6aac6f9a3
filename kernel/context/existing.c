// SPDX-License-Identifier: GPL-2.0-only
/*
 * A machine can have more mappings than any ring holds. So the walk stops when
 * the task ring is half full, and the reader keeps a cursor to go on from. It
 * is the user's memory, so it only ever says where to look among what the
 * context may see.
 *
 * The tasks keep running. Whatever they change meanwhile is reported as usual.
 */
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "base/compat.h"
#include "base/format.h"
#include "base/threads.h"
#include "context/access.h"
#include "context/existing.h"
#include "context/member.h"
#include "context/reports.h"
#include "output/ring.h"

/* Return a reference to the task with the lowest id from *@id on, or NULL. */
static struct task_struct *task_from(struct pid_namespace *ns, u32 *id)
{
	struct task_struct *task = NULL;
	int nr = min_t(u32, *id, PID_MAX_LIMIT);
	struct pid *pid;

	rcu_read_lock();
	while ((pid = idr_get_next(&ns->idr, &nr)) &&
	       !(task = get_pid_task(pid, PIDTYPE_PID)))
		nr++;
	rcu_read_unlock();
	*id = nr;
	return task;
}

/* Do the same among a context's members. One outside a group has the id 0. */
static struct task_struct *member_from(struct pfm_context *ctx, u32 *id)
{
	struct task_struct *task = NULL;
	struct pfm_member *member;

	for (;; ++*id) {
		spin_lock(&ctx->lock);
		member = *id ? NULL : ctx->member;
		member = member ?: pfm_member_from(ctx, *id);
		if (member)
			*id = member->id;
		if (member && member->task)
			task = get_task_struct(member->task);
		spin_unlock(&ctx->lock);
		if (task || !member)
			return task;
		cond_resched();
	}
}

/*
 * Return a reference to a member's address space, or NULL if the context may
 * not see that. Since we found the thread, it may have begun to run a set-uid
 * program. It is then a member for only a moment more.
 */
static struct mm_struct *member_mm(const struct pfm_context *ctx,
				   struct task_struct *task)
{
	struct rw_semaphore *exec_lock = &task->signal->exec_update_lock;
	struct mm_struct *mm;
	bool visible;

	if (ctx->common.loader_capable || same_thread_group(task, current))
		return get_task_mm(task);
	if (down_read_killable(exec_lock))
		return NULL;
	rcu_read_lock();
	task_lock(task);
	visible = task->mm && pfm_is_dumpable(task) && pfm_member_in(ctx, task);
	task_unlock(task);
	rcu_read_unlock();
	mm = visible ? get_task_mm(task) : NULL;
	up_read(exec_lock);
	return mm;
}

/* A process lives on after its first thread has exited, so try them all. */
static struct mm_struct *process_mm(struct task_struct *task)
{
	struct task_struct *thread = NULL;
	struct mm_struct *mm = NULL;

	while (!mm && (thread = pfm_next_thread(task, thread)))
		mm = get_task_mm(thread);
	if (thread)
		put_task_struct(thread);
	return mm;
}

static bool must_pause(const struct pfm_context *ctx)
{
	cond_resched();
	return pfm_ring_is_half_full(ctx->common.buffer->task_ring) ||
	       fatal_signal_pending(current);
}

/*
 * Report a process's mappings from *@address on, which is U64_MAX after the
 * last. Return false if this has paused, and is to go on with the same task.
 */
static bool report_mappings(struct pfm_context *ctx, struct task_struct *task,
			    u64 *address)
{
	struct mm_struct *mm = ctx->flags & PFM_FL_SYSTEM_WIDE ?
				       process_mm(task) :
				       member_mm(ctx, task);

	if (!mm)
		return true;
	while (*address != U64_MAX && !must_pause(ctx) &&
	       !mmap_read_lock_killable(mm)) {
		struct vm_area_struct *vma = find_vma(mm, *address);

		if (vma)
			pfm_report_mapping(ctx, task, vma);
		*address = vma ? vma->vm_end : U64_MAX;
		mmap_read_unlock(mm);
	}
	mmput(mm);
	return *address == U64_MAX;
}

/* A leader that has exited is no member, but still gives the process its name. */
static void report_names(struct pfm_context *ctx, struct task_struct *task,
			 bool with_leader)
{
	rcu_read_lock();
	if (with_leader && pid_alive(task) && !thread_group_leader(task))
		pfm_report_task(ctx, PFM_REPORT_NAME, task->group_leader,
				task->group_leader->comm);
	pfm_report_task(ctx, PFM_REPORT_NAME, task, task->comm);
	rcu_read_unlock();
}

/*
 * Report a task's name, and its process's mappings unless that has been done.
 * Return false if those are not finished.
 *
 * A load gives the threads of a process consecutive ids as members. Their
 * thread ids can be far apart, so in that order only the leader counts.
 */
static bool report_task(struct pfm_context *ctx, struct task_struct *task,
			struct pfarg_cursor *cursor)
{
	u32 process = task_tgid_nr_ns(task, ctx->common.pid_ns);
	bool first = process != cursor->process &&
		     (!(ctx->flags & PFM_FL_SYSTEM_WIDE) ||
		      thread_group_leader(task));

	if (first) {
		cursor->process = process;
		cursor->address = 0;
	}
	report_names(ctx, task, first);
	return process != cursor->process || cursor->address == U64_MAX ||
	       report_mappings(ctx, task, &cursor->address);
}

/* Report as many tasks as there is room for, and move @cursor past them. */
int pfm_report_existing(struct pfm_context *ctx, struct pfarg_cursor *cursor,
			const struct pfm_caller *caller)
{
	if (!ctx->reporter)
		return pfm_refuse(caller->why, -EINVAL,
				  "the context has no task ring");
	if (!pfm_is_loaded(ctx))
		return pfm_refuse(caller->why, -EINVAL,
				  "the context is not loaded");
	if (pfm_may_change(ctx, caller))
		return -EPERM;

	while (!cursor->done && !must_pause(ctx)) {
		struct task_struct *task =
			ctx->flags & PFM_FL_SYSTEM_WIDE ?
				task_from(ctx->common.pid_ns, &cursor->task) :
				member_from(ctx, &cursor->task);

		cursor->done = !task;
		if (!task)
			break;
		cursor->task += report_task(ctx, task, cursor);
		put_task_struct(task);
	}
	return 0;
}
