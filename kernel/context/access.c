// SPDX-License-Identifier: GPL-2.0-only
/*
 * The checks of a caller's capability, its groups, and its right to a target.
 */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/ptrace.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/user_namespace.h>

#include "base/settings.h"
#include "base/threads.h"
#include "context/access.h"

/*
 * Return true if the current task has the capability. Every open asks, so this
 * is not audited.
 */
bool pfm_current_capable(void)
{
	return ns_capable_noaudit(&init_user_ns, CAP_PERFMON) ||
	       ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN);
}

/*
 * Return true if both the descriptor's opener and the current task have the
 * capability. So handing a descriptor to somebody else gives neither side the
 * other's privilege.
 */
bool pfm_capable(const struct pfm_caller *caller)
{
	return caller->opener_capable &&
	       (current_cred() == caller->opener || pfm_current_capable());
}

/*
 * Refuse with EPERM unless pfm_capable(). @what is the subject of the reason's
 * sentence.
 */
int pfm_need_capability(const struct pfm_caller *caller, const char *what)
{
	if (pfm_capable(caller))
		return 0;
	return pfm_refuse(caller->why, -EPERM, "%s needs CAP_PERFMON, which %s",
			  what,
			  pfm_current_capable() ?
				  "the descriptor's opener lacked" :
				  "the caller lacks");
}

/* Refuse, unless the caller may create a context with these PFM_FL_*. */
int pfm_may_create(u32 flags, const struct pfm_caller *caller)
{
	bool system_wide = flags & PFM_FL_SYSTEM_WIDE;
	s64 gid = system_wide ? READ_ONCE(pfm_settings.sys_group) :
				READ_ONCE(pfm_settings.task_group);

	if (gid >= 0 && !in_group_p(make_kgid(&init_user_ns, gid)))
		return pfm_refuse(
			caller->why, -EPERM,
			"the caller is not in group %lld, which /sys/kernel/perfmon/%s names",
			gid, system_wide ? "sys_group" : "task_group");
	if (!system_wide)
		return 0;
	return pfm_need_capability(caller, "a system-wide context");
}

static bool is_traced_by_caller(struct task_struct *task)
{
	struct task_struct *tracer;
	bool traced;

	rcu_read_lock();
	tracer = ptrace_parent(task);
	traced = tracer && same_thread_group(tracer, current);
	rcu_read_unlock();
	return traced;
}

/*
 * Return true if @task is in the caller's process, or in one that the caller
 * traces. The kernel made its own checks when the tracing began. Tracing any
 * one thread is enough, because all the threads of a process have the same
 * address space.
 */
static bool belongs_to_caller(struct task_struct *task)
{
	struct task_struct *thread = NULL;

	if (same_thread_group(task, current) || is_traced_by_caller(task))
		return true;

	while ((thread = pfm_next_thread(task, thread))) {
		if (is_traced_by_caller(thread)) {
			put_task_struct(thread);
			return true;
		}
	}
	return false;
}

/**
 * pfm_may_measure() - refuse, unless the caller may measure a thread
 * @task: the thread
 * @privileged: is set to true if that takes the capability, and otherwise left
 *	alone
 * @caller: who is asking
 *
 * Context: May sleep.
 * Return: 0 or -EPERM.
 */
int pfm_may_measure(struct task_struct *task, bool *privileged,
		    const struct pfm_caller *caller)
{
	if (task->flags & PF_KTHREAD)
		return pfm_refuse(caller->why, -EPERM,
				  "the target is a kernel thread");
	if (belongs_to_caller(task))
		return 0;
	*privileged = true;
	return pfm_need_capability(
		caller,
		"a target that the caller neither belongs to nor traces");
}
