// SPDX-License-Identifier: GPL-2.0-only
/* Who may measure what. */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/ptrace.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/user_namespace.h>

#include "user.h"

/* Every open asks, so a "no" is nothing to audit. */
bool pfm_caller_capable(void)
{
	return ns_capable_noaudit(&init_user_ns, CAP_PERFMON) ||
	       ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN);
}

/* Both the opener and the caller must have the capability. */
bool pfm_capable(const struct pfm_file *f)
{
	return f->capable &&
	       (current_cred() == f->file->f_cred || pfm_caller_capable());
}

int pfm_need_capability(struct pfm_file *f, const char *what)
{
	if (pfm_capable(f))
		return 0;
	return pfm_refuse(&f->reason, -EPERM, "%s needs CAP_PERFMON, which %s",
			  what,
			  pfm_caller_capable() ?
				  "the descriptor's opener lacked" :
				  "the caller lacks");
}

int pfm_may_create(struct pfm_file *f, u32 flags)
{
	bool system_wide = flags & PFM_FL_SYSTEM_WIDE;
	s64 gid = system_wide ? READ_ONCE(pfm_settings.sys_group) :
				READ_ONCE(pfm_settings.task_group);

	if (gid >= 0 && !in_group_p(make_kgid(&init_user_ns, gid)))
		return pfm_refuse(
			&f->reason, -EPERM,
			"the caller is not in group %lld, which /sys/kernel/perfmon/%s names",
			gid, system_wide ? "sys_group" : "task_group");
	return system_wide ? pfm_need_capability(f, "a system-wide context") :
			     0;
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
 * Is @task in the caller's process, or in one that it traces? The kernel made
 * its checks when the tracing began, and a process has one address space.
 */
bool pfm_is_callers(struct task_struct *task)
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
