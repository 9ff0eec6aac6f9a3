// SPDX-License-Identifier: GPL-2.0-only
/*
 * A context with a task ring hears of what its members do, for as long as it is
 * loaded. A system-wide one hears of every task on every CPU, because a process
 * that runs on its CPU may have mapped its code on any other.
 *
 * Nothing is reported from the middle of an exec, when it is not yet known
 * whether the new program may be measured. The probe at its end drops the
 * members that may not go on, and only then is the address space walked.
 */
#include <linux/module.h>
#include <linux/slab.h>

#include "base/format.h"
#include "base/reason.h"
#include "base/task_work.h"
#include "context/mmap_probe.h"
#include "context/reports.h"
#include "cpu/lookup.h"
#include "output/mapping.h"
#include "output/ring.h"

/**
 * struct pfm_reporter - what the writers of a context's task ring share
 * @ctx: the context
 * @node: links a system-wide one into the list below
 * @lock: makes its holder the ring's writer. It is not the context's own lock,
 *	because a task is renamed under task_lock(), which nests inside that
 * @path: the path that is being reported
 */
struct pfm_reporter {
	struct pfm_context *ctx;
	struct hlist_node node;
	spinlock_t lock;
	char path[PATH_MAX];
};

/* The list is read under RCU, and changed under the mutex. */
static HLIST_HEAD(system_wide);
static DEFINE_MUTEX(system_wide_mutex);

/*
 * Become the writer of a context's task ring, and return that. Return NULL if
 * it has none, or is not loaded. A probe may still find a context that has been
 * closed, whose buffer is gone.
 */
static struct pfm_ring_writer *lock_ring(struct pfm_context *ctx)
{
	if (!ctx->reporter)
		return NULL;
	spin_lock(&ctx->reporter->lock);
	if (pfm_is_loaded(ctx))
		return ctx->common.buffer->task_ring;
	spin_unlock(&ctx->reporter->lock);
	return NULL;
}

static void unlock_ring(struct pfm_context *ctx)
{
	spin_unlock(&ctx->reporter->lock);
}

/* Finish a report about @task, and write it to the ring, which is locked. */
static void write_report(struct pfm_context *ctx, struct task_struct *task,
			 struct pfm_report *report, u32 size, const char *name)
{
	struct pfm_ring_writer *ring = ctx->common.buffer->task_ring;

	report->pid = task_tgid_nr_ns(task, ctx->common.pid_ns);
	report->tid = task_pid_nr_ns(task, ctx->common.pid_ns);
	report->time = ktime_get_mono_fast_ns();
	/* A task outside the reader's pid namespace has no id to go by. */
	if (!report->tid)
		return;
	if (!pfm_ring_report(ring, report, size, name))
		pfm_ring_count_loss(ring);
	else if (!pfm_ring_wants_reader(ring))
		return;
	pfm_post(&ctx->common.messages, PFM_MSG_RING);
}

/* Tell one context of a PFM_REPORT_* about a task that has this @name. */
void pfm_report_task(struct pfm_context *ctx, u32 type,
		     struct task_struct *task, const char *name)
{
	struct pfm_report_task out = { .report.type = type };
	struct task_struct *parent = current;

	if (!lock_ring(ctx))
		return;
	rcu_read_lock();
	if (type != PFM_REPORT_FORK)
		parent = pid_alive(task) ? rcu_dereference(task->real_parent) :
					   task;
	out.parent_pid = task_tgid_nr_ns(parent, ctx->common.pid_ns);
	out.parent_tid = task_pid_nr_ns(parent, ctx->common.pid_ns);
	rcu_read_unlock();
	strscpy_pad(out.comm, name, sizeof(out.comm));
	write_report(ctx, task, &out.report, sizeof(out), NULL);
	unlock_ring(ctx);
}

/* Tell every system-wide context the same. */
void pfm_report_any_task(u32 type, struct task_struct *task, const char *name)
{
	struct pfm_reporter *reporter;

	hlist_for_each_entry_rcu(reporter, &system_wide, node)
		pfm_report_task(reporter->ctx, type, task, name);
}

/*
 * Tell one context of one of a task's mappings, if it wants that kind. The
 * caller keeps the mapping from changing, so no later change is reported first.
 */
void pfm_report_mapping(struct pfm_context *ctx, struct task_struct *task,
			struct vm_area_struct *vma)
{
	struct pfm_report_mapping out = { .report.type = PFM_REPORT_MAPPING };
	const struct pfm_ring_writer *ring = lock_ring(ctx);

	if (!ring)
		return;
	if (vma->vm_flags & VM_EXEC || ring->flags & PFM_RING_DATA)
		write_report(ctx, task, &out.report, sizeof(out),
			     pfm_describe_mapping(vma, &out,
						  ctx->reporter->path));
	unlock_ring(ctx);
}

/*
 * Call @fn, unless it is NULL, for each context that hears of the current task.
 * Return false if there is none.
 */
static bool for_each_listener(void (*fn)(struct pfm_context *ctx, void *arg),
			      void *arg)
{
	struct pfm_reporter *reporter;
	struct pfm_member *member;
	bool any = false;

	rcu_read_lock();
	pfm_for_each_member(member, current) {
		reporter = pfm_context_of(member)->reporter;
		any |= !!reporter;
		if (reporter && fn)
			fn(reporter->ctx, arg);
	}
	hlist_for_each_entry_rcu(reporter, &system_wide, node) {
		any = true;
		if (fn)
			fn(reporter->ctx, arg);
	}
	rcu_read_unlock();
	return any;
}

static void report_own_mapping(struct pfm_context *ctx, void *vma)
{
	pfm_report_mapping(ctx, current, vma);
}

/* A debugger can make another process's stack grow, so @vma may not be ours. */
static void on_mmap(struct vm_area_struct *vma)
{
	if (vma->vm_mm == current->mm && !current->in_execve)
		for_each_listener(report_own_mapping, vma);
}

/* This also runs if the task is killed first, when it has no address space. */
static void walk_new_program(struct callback_head *work)
{
	struct mm_struct *mm = current->mm;
	struct vm_area_struct *vma;

	if (mm && !mmap_read_lock_killable(mm)) {
		for (vma = find_vma(mm, 0); vma;
		     vma = find_vma(mm, vma->vm_end))
			for_each_listener(report_own_mapping, vma);
		mmap_read_unlock(mm);
	}
	kfree(work);
	module_put(THIS_MODULE);
}

static void count_loss(struct pfm_context *ctx, void *unused)
{
	struct pfm_ring_writer *ring = lock_ring(ctx);

	if (!ring)
		return;
	pfm_ring_count_loss(ring);
	unlock_ring(ctx);
}

/*
 * Have the mappings that the current task's exec has made reported, before the
 * program's first instruction. That takes mmap_lock, so it is left to task work.
 */
void pfm_report_new_program(void)
{
	struct callback_head *work;

	if (!for_each_listener(NULL, NULL))
		return;
	work = kmalloc(sizeof(*work), GFP_ATOMIC | __GFP_NOWARN);
	if (!work) {
		for_each_listener(count_loss, NULL);
		return;
	}
	work->func = walk_new_program;
	__module_get(THIS_MODULE);
	pfm_task_work_add(current, work);
}

/* Have a new context, whose buffer has a task ring, hear of tasks. */
int pfm_reporter_add(struct pfm_context *ctx, struct pfm_reason *why)
{
	struct pfm_reporter *reporter =
		pfm_alloc(ctx->quota, sizeof(*reporter));
	int error;

	if (!reporter)
		return pfm_no_memory(why, "the task ring");
	error = pfm_mmap_probe_get(on_mmap, why);
	if (error) {
		pfm_free(reporter);
		return error;
	}
	reporter->ctx = ctx;
	spin_lock_init(&reporter->lock);
	ctx->reporter = reporter;
	if (ctx->flags & PFM_FL_SYSTEM_WIDE) {
		mutex_lock(&system_wide_mutex);
		hlist_add_head_rcu(&reporter->node, &system_wide);
		mutex_unlock(&system_wide_mutex);
	}
	return 0;
}

/* Undo that after the last unload. From then on, nobody touches the ring. */
void pfm_reporter_free(struct pfm_context *ctx)
{
	struct pfm_reporter *reporter = ctx->reporter;

	mutex_lock(&system_wide_mutex);
	hlist_del_init_rcu(&reporter->node);
	mutex_unlock(&system_wide_mutex);

	/* Wait for a writer that found the context still loaded. */
	spin_lock(&reporter->lock);
	spin_unlock(&reporter->lock);
	pfm_free_rcu(reporter);
	pfm_mmap_probe_put();
}
