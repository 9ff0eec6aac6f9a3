// SPDX-License-Identifier: GPL-2.0-only
/*
 * A context with a task ring hears of what its members do, for as long as it is
 * loaded. A system-wide one hears of every task on every CPU, because a process
 * that runs on its CPU may have mapped its code on any other.
 */
#include "base/format.h"
#include "context/reports.h"
#include "cpu/lookup.h"
#include "output/mapping.h"
#include "output/ring.h"

HLIST_HEAD(pfm_system_reporters);

/*
 * Finish a report about @task, and write it to the task ring. The caller has
 * the reporter's lock, and has seen under it that the context is loaded: a probe
 * may still find one that has been closed, whose buffer is gone.
 */
static void write_report(struct pfm_context *ctx, struct task_struct *task,
			 struct pfm_report *report, u32 size, const char *name)
{
	struct pfm_ring_writer *ring = ctx->common.buffer->task_ring;
	unsigned int lost;

	report->pid = task_tgid_nr_ns(task, ctx->common.pid_ns);
	report->tid = task_pid_nr_ns(task, ctx->common.pid_ns);
	report->time = ktime_get_mono_fast_ns();
	/* A task outside the reader's pid namespace has no id to go by. */
	if (!report->tid)
		return;
	lost = atomic_xchg(&ctx->reporter->missed, 0) +
	       !pfm_ring_report(ring, report, size, name);
	if (lost)
		pfm_ring_count_losses(ring, lost);
	if (lost || pfm_ring_wants_reader(ring))
		pfm_post(&ctx->common.messages, PFM_MSG_RING);
}

static void write_task_report(struct pfm_context *ctx, u32 type,
			      struct task_struct *task, const char *name)
{
	struct pfm_report_task out = { .report.type = type };
	struct task_struct *parent = current;

	rcu_read_lock();
	if (type != PFM_REPORT_FORK)
		parent = pid_alive(task) ? rcu_dereference(task->real_parent) :
					   task;
	out.parent_pid = task_tgid_nr_ns(parent, ctx->common.pid_ns);
	out.parent_tid = task_pid_nr_ns(parent, ctx->common.pid_ns);
	rcu_read_unlock();
	strscpy_pad(out.comm, name, sizeof(out.comm));
	write_report(ctx, task, &out.report, sizeof(out), NULL);
}

/* Tell one context of a PFM_REPORT_* about a task that has this @name. */
void pfm_report_task(struct pfm_context *ctx, u32 type,
		     struct task_struct *task, const char *name)
{
	if (!ctx->reporter)
		return;
	spin_lock(&ctx->reporter->lock);
	if (pfm_is_loaded(ctx))
		write_task_report(ctx, type, task, name);
	spin_unlock(&ctx->reporter->lock);
}

/* Tell every system-wide context the same. */
void pfm_report_any_task(u32 type, struct task_struct *task, const char *name)
{
	struct pfm_reporter *reporter;

	hlist_for_each_entry_rcu(reporter, &pfm_system_reporters, node)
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
	struct pfm_reporter *reporter = ctx->reporter;

	if (!(vma->vm_flags & VM_EXEC || reporter->with_data))
		return;
	spin_lock(&reporter->lock);
	if (pfm_is_loaded(ctx))
		write_report(ctx, task, &out.report, sizeof(out),
			     pfm_describe_mapping(vma, &out, reporter->path));
	spin_unlock(&reporter->lock);
}

typedef bool listener_fn(struct pfm_reporter *reporter, void *arg);

/*
 * Call @fn for each context that hears of the current task, until it returns
 * true. Return whether it has.
 */
static __always_inline bool ask_listeners(listener_fn *fn, void *arg)
{
	struct pfm_reporter *reporter;
	struct pfm_member *member;
	bool done = false;

	rcu_read_lock();
	pfm_for_each_member(member, current) {
		reporter = pfm_context_of(member)->reporter;
		done = done || (reporter && fn(reporter, arg));
	}
	hlist_for_each_entry_rcu(reporter, &pfm_system_reporters, node)
		done = done || fn(reporter, arg);
	rcu_read_unlock();
	return done;
}

static bool wants(struct pfm_reporter *reporter, void *is_code)
{
	return *(bool *)is_code || reporter->with_data;
}

/* Return true if anybody wants to hear of such a mapping of the current task. */
bool pfm_has_listener(bool is_code)
{
	return ask_listeners(wants, &is_code);
}

static bool tell(struct pfm_reporter *reporter, void *vma)
{
	pfm_report_mapping(reporter->ctx, current, vma);
	return false;
}

/* Tell all who want to know of a mapping of the current task. */
void pfm_report_own_mapping(struct vm_area_struct *vma)
{
	ask_listeners(tell, vma);
}

static bool note_loss(struct pfm_reporter *reporter, void *unused)
{
	atomic_inc(&reporter->missed);
	return false;
}

/* Tell them that such a mapping cannot be reported, for lack of memory. */
void pfm_report_loss(void)
{
	ask_listeners(note_loss, NULL);
}
