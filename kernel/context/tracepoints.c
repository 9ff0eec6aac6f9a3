// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tracepoints are how the module watches tasks on a kernel that has not been
 * patched for it.
 *
 * Unregistering a probe does not wait for calls that are still under way. Those
 * find no member, and so do nothing. Only the removal of the module has to wait
 * for them.
 */
#include <linux/tracepoint.h>

#include "context/task.h"
#include "context/tracepoints.h"
#include "cpu/blocking.h"
#include "cpu/switch.h"

struct hook {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint;
};

/* These are attached while any context exists. */
static struct hook task_hooks[] = {
	{ "sched_switch", pfm_on_switch },
	{ "task_newtask", pfm_on_fork },
	{ "sched_process_exec", pfm_on_exec },
	{ "sched_process_exit", pfm_on_exit },
};

/* These are attached only while a context with PFM_FL_NOTIFY_BLOCK exists. */
static struct hook blocking_hooks[] = {
	{ "signal_deliver", pfm_on_signal },
	{ PFM_ARCH_RETURN_TRACEPOINT, pfm_on_return },
};

static void __init match(struct tracepoint *tracepoint, void *data)
{
	struct hook *hook = data;

	if (!strcmp(tracepoint->name, hook->name))
		hook->tracepoint = tracepoint;
}

/*
 * The kernel does not export these tracepoints, but it does export a walk over
 * all of them.
 */
static int __init find_tracepoints(struct hook *hooks, int count)
{
	for (int i = 0; i < count; i++) {
		for_each_kernel_tracepoint(match, &hooks[i]);
		if (!hooks[i].tracepoint) {
			pr_err("the kernel has no tracepoint %s\n",
			       hooks[i].name);
			return -ENODEV;
		}
	}
	return 0;
}

int __init pfm_tracepoints_init(void)
{
	int error = find_tracepoints(task_hooks, ARRAY_SIZE(task_hooks));

	return error ?:
		       find_tracepoints(blocking_hooks,
					ARRAY_SIZE(blocking_hooks));
}

static void unregister_hooks(struct hook *hooks, int count)
{
	while (count--)
		tracepoint_probe_unregister(hooks[count].tracepoint,
					    hooks[count].probe, NULL);
}

static int register_hooks(struct hook *hooks, int count)
{
	for (int i = 0; i < count; i++) {
		int error = tracepoint_probe_register(hooks[i].tracepoint,
						      hooks[i].probe, NULL);

		if (error) {
			unregister_hooks(hooks, i);
			return error;
		}
	}
	return 0;
}

int pfm_task_probes_register(void)
{
	return register_hooks(task_hooks, ARRAY_SIZE(task_hooks));
}

void pfm_task_probes_unregister(void)
{
	unregister_hooks(task_hooks, ARRAY_SIZE(task_hooks));
}

int pfm_blocking_probes_register(void)
{
	return register_hooks(blocking_hooks, ARRAY_SIZE(blocking_hooks));
}

void pfm_blocking_probes_unregister(void)
{
	unregister_hooks(blocking_hooks, ARRAY_SIZE(blocking_hooks));
}
