// SPDX-License-Identifier: GPL-2.0-only
/* Loading a context on a thread, a process or a CPU, and unloading it. */
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "context/program.h"
#include "context/reservations.h"
#include "member.h"
#include "perfmon.h"

/* A session is a loaded context. The two kinds exclude each other. */
static DEFINE_SPINLOCK(sessions_lock);
static struct cpumask session_cpus;
unsigned int pfm_task_sessions, pfm_sys_sessions;

/* Returns what stands in the way, or NULL. */
static const char *open_session(struct pfm_context *ctx)
{
	const char *obstacle = NULL;

	spin_lock(&sessions_lock);
	if (!(ctx->flags & PFM_FL_SYSTEM_WIDE)) {
		if (pfm_sys_sessions)
			obstacle =
				"a system-wide context is loaded, which excludes per-thread ones";
		else
			pfm_task_sessions++;
	} else if (pfm_task_sessions) {
		obstacle =
			"a per-thread context is loaded, which excludes system-wide ones";
	} else if (cpumask_test_and_set_cpu(ctx->target_cpu, &session_cpus)) {
		obstacle = "another context is loaded on that CPU";
	} else {
		pfm_sys_sessions++;
	}
	spin_unlock(&sessions_lock);
	return obstacle;
}

static void close_session(struct pfm_context *ctx)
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

	/* The release that this may cause comes later, in task context. */
	if (ctx->persistent_file)
		fput(ctx->persistent_file);
	ctx->persistent_file = NULL;
}

/*
 * Takes one off ctx->live. The last to leave ends the load. Members that stay
 * readable go at the next unload.
 */
void pfm_count_leaver(struct pfm_context *ctx)
{
	lockdep_assert_held(&ctx->lock);
	if (--ctx->live || !ctx->loaded)
		return;
	close_session(ctx);
	WRITE_ONCE(ctx->loaded, false);
	if (ctx->announce_end)
		pfm_post(&ctx->common.messages, PFM_MSG_END);
}

/* The caller holds the mutex, or the last reference. */
void pfm_unload(struct pfm_context *ctx)
{
	bool was_loaded;

	spin_lock(&ctx->lock);
	was_loaded = ctx->loaded;
	WRITE_ONCE(ctx->loaded, false);
	ctx->unloads++;
	spin_unlock(&ctx->lock);

	if (was_loaded && ctx->flags & PFM_FL_SYSTEM_WIDE)
		pfm_set_system_member(ctx->target_cpu, NULL);
	pfm_members_remove(ctx);
	ctx->live = 0;
	if (was_loaded)
		close_session(ctx);
}

struct request {
	struct task_struct *task; /* or NULL, for ctx->target_cpu */
	struct pfm_set *set;
	struct pfm_blocker *blocker; /* until the member has it */
	bool privileged;
	bool capable;
};

/*
 * From here on the hooks treat the context as loaded, so that members pass it on
 * to their new threads while others are still being added. The load itself
 * counts as live, so that it does not end if they all exit meanwhile. No other
 * ioctl sees any of this, because the caller holds the mutex.
 */
static void begin_load(struct pfm_context *ctx, const struct request *request)
{
	spin_lock(&ctx->lock);
	ctx->common.halts = BIT(PFM_HALT_STOPPED);
	ctx->last_id = 0;
	ctx->live = 1;
	ctx->joined = 0;
	ctx->lost = 0;
	ctx->inconsistent = false;
	ctx->start_at_exec = false;
	ctx->privileged = request->privileged;
	ctx->loader_capable = request->capable;
	ctx->loader = current_euid();
	ctx->announce_end = request->task != current || pfm_is_group(ctx);
	WRITE_ONCE(ctx->loaded, true);
	spin_unlock(&ctx->lock);
}

static int add_member(struct pfm_context *ctx, struct task_struct *task,
		      struct pfm_set *set)
{
	struct pfm_member *member = NULL;
	int error;

	if (!pfm_is_group(ctx) ||
	    pfm_has_headroom(ctx->memcg, ctx->tallies_size))
		member = pfm_member_alloc(ctx, PFM_GFP_SLEEP);
	rcu_read_lock();
	spin_lock(&ctx->lock);
	error = pfm_member_add(ctx, member, task, set, 0);
	spin_unlock(&ctx->lock);
	rcu_read_unlock();
	return error;
}

static bool is_member(struct pfm_context *ctx, struct task_struct *task)
{
	bool found;

	rcu_read_lock();
	found = pfm_member_in(ctx, task);
	rcu_read_unlock();
	return found;
}

/*
 * Threads join the list at its tail, before their creator's fork hook runs. So
 * one pass misses none: a new thread is still ahead of us, or else its creator
 * was a member in time to pass that on.
 */
static int add_siblings(struct pfm_context *ctx, struct task_struct *task,
			struct pfm_set *set)
{
	struct task_struct *thread = NULL;
	int error = 0;

	while ((thread = pfm_next_thread(task, thread))) {
		if (fatal_signal_pending(current))
			error = -EINTR;
		else if (!is_member(ctx, thread))
			error = add_member(ctx, thread, set);
		if (error && error != -ESRCH) {
			put_task_struct(thread);
			return error;
		}
	}
	return 0;
}

/* Fails if no member is left. */
static int finish_load(struct pfm_file *f, struct request *request)
{
	struct pfm_context *ctx = f->ctx;
	bool has_members;

	spin_lock(&ctx->lock);
	has_members = ctx->live > 1;
	if (has_members) {
		ctx->live--;
		if (request->blocker)
			swap(ctx->member->blocker, request->blocker);
		if (ctx->flags & PFM_FL_PERSIST)
			ctx->persistent_file = get_file(f->file);
		ctx->start_at_exec = ctx->flags & PFM_FL_START_AT_EXEC;
		pfm_messages_clear(&ctx->common.messages);
	}
	spin_unlock(&ctx->lock);
	return has_members ? 0 : -ESRCH;
}

static int admit_units(struct pfm_context *ctx, struct pfm_reason *why)
{
	for (unsigned int i = 0; i < ctx->nr_sets; i++) {
		int error = pfm_program_check(&ctx->sets[i]->program, why);

		if (error)
			return error;
	}
	return pfm_reserve_units(ctx, why);
}

static int attach(struct pfm_file *f, struct request *request)
{
	struct pfm_context *ctx = f->ctx;
	const char *obstacle = open_session(ctx);
	int error;

	if (obstacle)
		return pfm_refuse(&f->reason, -EBUSY, "%s", obstacle);

	error = ctx->uses_units ? admit_units(ctx, &f->reason) : 0;
	if (error) {
		close_session(ctx);
		return error;
	}

	pfm_unload(ctx);
	pfm_members_prepare(ctx);
	begin_load(ctx, request);
	if (ctx->flags & PFM_FL_WHOLE_PROCESS)
		error = add_siblings(ctx, request->task, request->set);
	else
		error = add_member(ctx, request->task, request->set);
	error = error ?: finish_load(f, request);
	if (!error)
		return 0;

	pfm_unload(ctx);
	if (error == -EINTR)
		return pfm_refuse(&f->reason, error, "the caller was killed");
	if (error == -EEXIST)
		return pfm_refuse(&f->reason, error, "%s has a context already",
				  ctx->flags & PFM_FL_WHOLE_PROCESS ?
					  "a thread of the process" :
					  "the thread");
	if (error == -ESRCH)
		return pfm_refuse(&f->reason, error, "the thread is exiting");
	/* The cgroup may be nearly full, so give it the members' memory now. */
	pfm_flush_frees();
	return pfm_no_memory(&f->reason, "the target's counts");
}

static int load_on_cpu(struct pfm_file *f, struct request *request, u32 cpu)
{
	struct pfm_context *ctx = f->ctx;
	int error;

	if (cpu >= nr_cpu_ids || !cpu_possible(cpu))
		return pfm_refuse(&f->reason, -EINVAL, "there is no CPU %u",
				  cpu);
	if (!cpu_online(cpu) && !(ctx->flags & PFM_FL_AWAIT_CPU))
		return pfm_refuse(
			&f->reason, -EINVAL,
			"CPU %u is not online, and the context lacks PFM_FL_AWAIT_CPU",
			cpu);

	ctx->target_cpu = array_index_nospec(cpu, nr_cpu_ids);
	error = attach(f, request);
	if (error)
		return error;

	pfm_set_system_member(cpu, ctx->member);
	return 0;
}

static struct task_struct *get_thread(struct pfm_file *f, u32 tid)
{
	struct task_struct *task;

	rcu_read_lock();
	task = get_pid_task(find_vpid(tid), PIDTYPE_PID);
	rcu_read_unlock();
	if (!task)
		pfm_explain(&f->reason, "there is no thread %u", tid);
	return task;
}

static int load_on_thread(struct pfm_file *f, struct request *request)
{
	struct task_struct *task = request->task;
	struct rw_semaphore *exec_lock = &task->signal->exec_update_lock;
	bool stranger = !same_thread_group(task, current);
	int error;

	/* Keep a set-uid exec from coming between the check and the load. */
	if (stranger && down_read_killable(exec_lock))
		return pfm_refuse(&f->reason, -EINTR, "the caller was killed");
	error = pfm_may_measure(task, &request->privileged, &f->caller);
	if (!error)
		error = attach(f, request);
	if (stranger)
		up_read(exec_lock);
	if (error)
		return error;

	/* A thread that we miss has been switched in since, and so is bound. */
	if (f->ctx->flags & PFM_FL_WHOLE_PROCESS)
		on_each_cpu(pfm_bind_current, NULL, true);
	else
		smp_call_function_single(task_cpu(task), pfm_bind_current, NULL,
					 true);
	return 0;
}

static int load_on_tid(struct pfm_file *f, struct request *request, u32 tid)
{
	int error = 0;

	request->task = get_thread(f, tid);
	if (!request->task)
		return -ESRCH;

	if (f->ctx->flags & PFM_FL_NOTIFY_BLOCK) {
		request->blocker = pfm_blocker_alloc(f->ctx->quota);
		if (request->task == current)
			error = pfm_refuse(
				&f->reason, -EINVAL,
				"with PFM_FL_NOTIFY_BLOCK the target cannot be the caller, who would have to restart itself");
		else if (!request->blocker)
			error = pfm_no_memory(&f->reason,
					      "the target's counts");
	}
	if (!error)
		error = load_on_thread(f, request);

	pfm_blocker_free(request->blocker);
	put_task_struct(request->task);
	return error;
}

static bool has_privileged_set(const struct pfm_context *ctx)
{
	for (unsigned int i = 0; i < ctx->nr_sets; i++)
		if (ctx->sets[i]->privileged)
			return true;
	return false;
}

int pfm_load(struct pfm_file *f, const struct pfarg_load __user *user)
{
	struct pfm_context *ctx = f->ctx;
	bool system_wide = ctx->flags & PFM_FL_SYSTEM_WIDE;
	struct request request = {
		.privileged = system_wide || has_privileged_set(ctx),
		.capable = pfm_capable(&f->caller),
	};
	struct pfarg_load arg;

	if (pfm_copy_in(f, &arg, user, sizeof(arg)))
		return -EFAULT;
	if (pfm_is_loaded(ctx))
		return pfm_refuse(&f->reason, -EBUSY,
				  "the context is loaded already");
	request.set = pfm_set_find(f->ctx, arg.load_set, &f->reason);
	if (!request.set)
		return -EINVAL;
	if (request.privileged &&
	    pfm_need_capability(&f->caller, "loading a privileged context"))
		return -EPERM;

	if (system_wide)
		return load_on_cpu(f, &request, arg.load_pid);
	return load_on_tid(f, &request, arg.load_pid);
}

/* On success, has taken a reference. */
static int reopen(struct pfm_file *f, struct pfm_member *member)
{
	struct pfm_context *ctx = pfm_context_of(member);

	lockdep_assert_held(&ctx->lock);
	if (!member->task || !ctx->loaded)
		return -ENOENT;
	if (!(ctx->flags & PFM_FL_PERSIST))
		return pfm_refuse(&f->reason, -EBUSY,
				  "the thread's context lacks PFM_FL_PERSIST");
	if (!ctx->persistent_file) /* The load is still under way. */
		return -ENOENT;
	if ((ctx->loader_capable || ctx->privileged ||
	     !uid_eq(ctx->loader, current_euid())) &&
	    pfm_need_capability(&f->caller, "opening another user's context"))
		return -EPERM;
	kref_get(&ctx->ref); /* The anchor holds one. */
	return 0;
}

int pfm_find(struct pfm_file *f, const u32 __user *user)
{
	struct pfm_context *ctx = NULL;
	struct pfm_member *member;
	struct task_struct *task;
	bool privileged;
	int error;
	u32 tid;

	if (pfm_copy_in(f, &tid, user, sizeof(tid)))
		return -EFAULT;
	task = get_thread(f, tid);
	if (!task)
		return -ESRCH;

	error = pfm_may_measure(task, &privileged, &f->caller);
	rcu_read_lock();
	member = pfm_member_of(task);
	if (!error && member) {
		ctx = pfm_context_of(member);
		spin_lock(&ctx->lock);
		error = reopen(f, member);
		spin_unlock(&ctx->lock);
	} else if (!error) {
		error = -ENOENT;
	}
	rcu_read_unlock();
	put_task_struct(task);

	if (error == -ENOENT)
		pfm_explain(&f->reason, "thread %u has no context", tid);
	return error ?: pfm_context_install(f, ctx);
}
