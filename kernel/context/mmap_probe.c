// SPDX-License-Identifier: GPL-2.0-only
/*
 * No tracepoint tells of mappings. The kernel announces each one to perf, by
 * calling perf_event_mmap(), so the module's one kprobe goes there. It is
 * registered once, but is in the kernel's code only while some context has a
 * task ring.
 *
 * The probe is a breakpoint, whose handler counts as an NMI.
 */
#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/mutex.h>

#include "base/compat.h"
#include "base/reason.h"
#include "context/mappings.h"
#include "context/mmap_probe.h"

static int on_mmap(struct kprobe *unused, struct pt_regs *regs)
{
	pfm_on_mmap((struct vm_area_struct *)regs_get_kernel_argument(regs, 0));
	return 0;
}

/*
 * Having this keeps the kernel from turning the breakpoint into a jump, and
 * back. Each of those holds text_mutex for a whole grace period, so the first
 * and the last context, and perf, would often wait a tenth of a second.
 */
static void after_step(struct kprobe *unused, struct pt_regs *regs,
		       unsigned long flags)
{
}

static struct kprobe probe = { .pre_handler = on_mmap,
			       .post_handler = after_step,
			       .flags = KPROBE_FLAG_DISABLED };
/* If this is not 0, the kernel has refused the probe. All else still works. */
static int init_error;

/* The mutex covers the number of contexts that need the probe. */
static DEFINE_MUTEX(probe_mutex);
static unsigned int users;

int pfm_mmap_probe_get(struct pfm_reason *why)
{
	int error;

	mutex_lock(&probe_mutex);
	error = users ? 0 : init_error ?: enable_kprobe(&probe);
	if (!error)
		users++;
	mutex_unlock(&probe_mutex);
	if (!error)
		return 0;
	return pfm_refuse(
		why, -EOPNOTSUPP,
		"reporting mappings needs CONFIG_KPROBES, and a kprobe on perf_event_mmap() has failed with error %d",
		error);
}

void pfm_mmap_probe_put(void)
{
	mutex_lock(&probe_mutex);
	if (!--users)
		disable_kprobe(&probe);
	mutex_unlock(&probe_mutex);
}

/*
 * A first probe, which is never armed, has the kernel find the function. Its
 * first instruction may be ftrace's. To arm a probe there, ftrace would visit
 * all the kernel's functions, which costs as much as the rest of a short
 * recording. So take the second, where the argument is still in its register.
 */
void __init pfm_mmap_probe_init(void)
{
	struct kprobe entry = { .symbol_name = "perf_event_mmap",
				.flags = KPROBE_FLAG_DISABLED };

	init_error = register_kprobe(&entry);
	if (init_error)
		return;
	probe.addr = entry.addr;
	if (entry.flags & KPROBE_FLAG_FTRACE)
		probe.addr += MCOUNT_INSN_SIZE;
	unregister_kprobe(&entry);
	init_error = register_kprobe(&probe);
}

void pfm_mmap_probe_exit(void)
{
	if (!init_error)
		unregister_kprobe(&probe);
}
