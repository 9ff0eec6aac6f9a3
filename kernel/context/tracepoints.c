// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tracepoints are how the module watches tasks on a kernel that has not been
 * patched for it.
 *
 * Unregistering a probe does not wait for calls that are still under way. Those
 * find no member, and so do nothing. Only the removal of the module has to wait
 * for them.
 */
#include <linux/cgroup.h>
#include <linux/kvm_host.h>
#include <linux/module.h>
#include <linux/tracepoint.h>
#include <trace/events/kvm.h>
#include <trace/events/sched.h>
#include <trace/events/signal.h>
#include <trace/events/task.h>
#include <asm/msr-trace.h>
#include <asm/trace/fpu.h>

#include "base/compat.h"
#include "context/task.h"
#include "context/tracepoints.h"
#include "cpu/blocking.h"
#include "cpu/cgroup.h"
#include "cpu/handover.h"
#include "cpu/notes.h"
#include "cpu/software.h"
#include "cpu/switch.h"

#ifdef CONFIG_CGROUPS
#include <trace/events/cgroup.h>
#endif

struct hook {
	enum pfm_probes group;
	const char *name;
	void *probe;
	struct tracepoint *tracepoint;
};

/*
 * The kernel takes a probe as a void *, and with kCFI it panics if the type is
 * wrong. So have the compiler check that, in an expression that never runs.
 */
#define CHECKED(name, probe) \
	(sizeof(check_trace_callback_type_##name(probe), 0) ? (probe) : NULL)
#define HOOK(group, name, probe)                               \
	{                                                      \
		group, __stringify(name), CHECKED(name, probe) \
	}

/* The probes on one tracepoint run from the last in this table to the first. */
static struct hook hooks[] = {
	HOOK(PFM_PROBES_TASKS, task_newtask, pfm_on_fork),
	HOOK(PFM_PROBES_TASKS, sched_process_exec, pfm_on_exec),
	HOOK(PFM_PROBES_TASKS, task_rename, pfm_on_rename),
	HOOK(PFM_PROBES_TASKS, sched_process_exit, pfm_on_exit),
	HOOK(PFM_PROBES_GUESTS, PFM_ARCH_GUEST_TRACEPOINT, pfm_on_guest),
	HOOK(PFM_PROBES_SWITCH, sched_switch, pfm_on_switch),
	HOOK(PFM_PROBES_PERF, PFM_ARCH_WRITE_TRACEPOINT, pfm_on_register_write),
	HOOK(PFM_PROBES_BLOCKING, signal_deliver, pfm_on_signal),
	HOOK(PFM_PROBES_BLOCKING, PFM_ARCH_RETURN_TRACEPOINT, pfm_on_return),
#ifdef CONFIG_CGROUPS
	HOOK(PFM_PROBES_CGROUPS, sched_switch, pfm_cgroup_on_switch),
	HOOK(PFM_PROBES_CGROUPS, cgroup_attach_task, pfm_cgroup_on_move),
#endif
	HOOK(PFM_PROBES_SOFTWARE, sched_switch, pfm_software_on_switch),
	HOOK(PFM_PROBES_SOFTWARE, PFM_ARCH_USER_FAULT_TRACEPOINT,
	     pfm_software_on_fault),
	HOOK(PFM_PROBES_SOFTWARE, PFM_ARCH_KERNEL_FAULT_TRACEPOINT,
	     pfm_software_on_fault),
	HOOK(PFM_PROBES_SOFTWARE, signal_generate, pfm_software_on_signal),
	HOOK(PFM_PROBES_MIGRATIONS, sched_migrate_task, pfm_notes_on_migrate),
};

#define for_each_hook(hook)                                               \
	for (struct hook *hook = hooks; hook < hooks + ARRAY_SIZE(hooks); \
	     hook++)

static void detach_before(enum pfm_probes group, const struct hook *end)
{
	for_each_hook(hook)
		if (hook < end && hook->group == group && hook->tracepoint)
			tracepoint_probe_unregister(hook->tracepoint,
						    hook->probe, NULL);
}

/* This is RCU's state when a probe was last detached. */
static unsigned long detach_state;

/*
 * The kernel attaches no probe until a grace period after it has detached one,
 * which would hold up a measurement that follows another. To hurry that, end the
 * grace period that is under way, and then the next. It interrupts the other
 * CPUs, so do it at most once in a tick.
 */
static void hurry_grace_period(void)
{
	static unsigned long hurried = INITIAL_JIFFIES;

	if (poll_state_synchronize_rcu(READ_ONCE(detach_state)) ||
	    time_is_after_eq_jiffies(READ_ONCE(hurried)))
		return;
	synchronize_rcu_expedited();
	synchronize_rcu_expedited();
	WRITE_ONCE(hurried, jiffies);
}

int pfm_probes_attach(enum pfm_probes group)
{
	hurry_grace_period();
	for_each_hook(hook) {
		int priority = TRACEPOINT_DEFAULT_PRIO + (hook - hooks), error;

		if (hook->group != group || !hook->tracepoint)
			continue;
		error = tracepoint_probe_register_prio(hook->tracepoint,
						       hook->probe, NULL,
						       priority);
		if (error) {
			detach_before(group, hook);
			return error;
		}
	}
	return 0;
}

void pfm_probes_detach(enum pfm_probes group)
{
	detach_before(group, hooks + ARRAY_SIZE(hooks));
	WRITE_ONCE(detach_state, get_state_synchronize_rcu());
}

static struct hook *hook_for(const struct tracepoint *tracepoint)
{
	for_each_hook(hook)
		if (!strcmp(tracepoint->name, hook->name))
			return hook;
	return NULL;
}

/*
 * KVM is usually a module, which can come and go. This is called before it can
 * run a guest, and for all modules that there are when the notifier is
 * registered or unregistered.
 */
static int on_module(struct notifier_block *block, unsigned long state,
		     void *data)
{
	const struct module *module = ((struct tp_module *)data)->mod;

	for (unsigned int i = 0; i < module->num_tracepoints; i++) {
		struct tracepoint *tracepoint =
			tracepoint_ptr_deref(&module->tracepoints_ptrs[i]);
		struct hook *hook = hook_for(tracepoint);

		if (!hook || hook->group != PFM_PROBES_GUESTS)
			continue;
		if (state == MODULE_STATE_GOING) {
			pfm_probes_detach(PFM_PROBES_GUESTS);
			hook->tracepoint = NULL;
			continue;
		}
		hook->tracepoint = tracepoint;
		if (!pfm_probes_attach(PFM_PROBES_GUESTS))
			continue;
		hook->tracepoint = NULL;
		pr_err("cannot watch %s, so its guests will be counted\n",
		       module->name);
	}
	return NOTIFY_DONE;
}

static struct notifier_block module_hook = { .notifier_call = on_module };

static void __init match(struct tracepoint *tracepoint, void *unused)
{
	for_each_hook(hook)
		if (!strcmp(tracepoint->name, hook->name))
			hook->tracepoint = tracepoint;
}

/*
 * The kernel does not export these tracepoints, but it does export a walk over
 * all of them.
 */
static int __init find_tracepoints(void)
{
	for_each_kernel_tracepoint(match, NULL);
	for_each_hook(hook) {
		if (!hook->tracepoint && hook->group != PFM_PROBES_GUESTS) {
			pr_err("the kernel has no tracepoint %s\n", hook->name);
			return -ENODEV;
		}
	}
	return 0;
}

int __init pfm_tracepoints_init(void)
{
	int error = find_tracepoints() ?: pfm_probes_attach(PFM_PROBES_TASKS);

	if (error)
		return error;
	error = pfm_probes_attach(PFM_PROBES_GUESTS);
	if (error)
		goto detach_tasks;
	error = register_tracepoint_module_notifier(&module_hook);
	if (!error)
		return 0;

	pfm_probes_detach(PFM_PROBES_GUESTS);
detach_tasks:
	pfm_probes_detach(PFM_PROBES_TASKS);
	tracepoint_synchronize_unregister();
	return error;
}

void pfm_tracepoints_exit(void)
{
	unregister_tracepoint_module_notifier(&module_hook);
	pfm_probes_detach(PFM_PROBES_GUESTS);
	pfm_probes_detach(PFM_PROBES_TASKS);
	tracepoint_synchronize_unregister();
}
