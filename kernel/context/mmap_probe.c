// SPDX-License-Identifier: GPL-2.0-only
/*
 * No tracepoint tells of mappings. The kernel announces each one to perf, by
 * calling perf_event_mmap(), so the module's one kprobe goes there.
 *
 * At a function's entry, a kprobe is a call from ftrace. Any other is a
 * breakpoint, whose handler counts as an NMI, and could not look up a path.
 */
#include <linux/kprobes.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "base/reason.h"
#include "context/mmap_probe.h"

/*
 * Removing the probe waits for several grace periods, so a worker does that. A
 * script that records one command after another then needs only one probe.
 */
#define REMOVAL_DELAY HZ

/* The mutex covers the three variables that follow it. */
static DEFINE_MUTEX(probe_mutex);
static struct kprobe probe;
static unsigned int users;
/* This is NULL unless the probe is in place. */
static pfm_mmap_fn *handler;

static int on_mmap(struct kprobe *unused, struct pt_regs *regs)
{
	handler((struct vm_area_struct *)regs_get_kernel_argument(regs, 0));
	return 0;
}

static void remove_if_unused(struct work_struct *work)
{
	mutex_lock(&probe_mutex);
	if (handler && !users) {
		unregister_kprobe(&probe);
		handler = NULL;
	}
	mutex_unlock(&probe_mutex);
}

static DECLARE_DELAYED_WORK(removal, remove_if_unused);

static int insert(pfm_mmap_fn *fn, struct pfm_reason *why)
{
	int error;

	if (!IS_ENABLED(CONFIG_KPROBES_ON_FTRACE))
		return pfm_refuse(
			why, -EOPNOTSUPP,
			"reporting mappings needs a kernel with CONFIG_KPROBES and CONFIG_FUNCTION_TRACER");
	probe = (struct kprobe){ .symbol_name = "perf_event_mmap",
				 .pre_handler = on_mmap };
	handler = fn;
	error = register_kprobe(&probe);
	if (!error)
		return 0;
	handler = NULL;
	return pfm_refuse(why, -EOPNOTSUPP,
			  "cannot put a kprobe on perf_event_mmap(): error %d",
			  error);
}

/* Have @fn called for each mapping. Every caller passes the same function. */
int pfm_mmap_probe_get(pfm_mmap_fn *fn, struct pfm_reason *why)
{
	int error;

	mutex_lock(&probe_mutex);
	error = handler ? 0 : insert(fn, why);
	if (!error)
		users++;
	mutex_unlock(&probe_mutex);
	return error;
}

void pfm_mmap_probe_put(void)
{
	mutex_lock(&probe_mutex);
	if (!--users)
		schedule_delayed_work(&removal, REMOVAL_DELAY);
	mutex_unlock(&probe_mutex);
}

void pfm_mmap_probe_exit(void)
{
	flush_delayed_work(&removal);
}
