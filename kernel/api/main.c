// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loading and removing the module. The device comes last, so that no user finds
 * anything half ready.
 */
#include <linux/module.h>

#include "api/device.h"
#include "api/fast.h"
#include "api/sysfs.h"
#include "base/quota.h"
#include "base/settings.h"
#include "context/loans.h"
#include "context/mappings.h"
#include "context/mmap_probe.h"
#include "context/optional_probes.h"
#include "context/resources.h"
#include "context/tracepoints.h"
#include "context/watchdog.h"
#include "cpu/cgroup.h"
#include "cpu/handover.h"
#include "cpu/hotplug.h"
#include "cpu/interrupt.h"
#include "cpu/merge.h"
#include "cpu/poll.h"
#include "cpu/timers.h"
#include "cpu/units.h"

static int __init perfmon_init(void)
{
	int error;

	pfm_settings_init();
	pfm_pmu_init();
	pfm_cpus_init();
	pfm_timers_init();
	pfm_handover_init();
	error = pfm_arch_init(pfm_interrupt);
	if (error)
		return error;
	pfm_cgroup_init();
	pfm_resources_init();
	error = pfm_units_init() ?: pfm_merge_init();
	if (error)
		goto exit_units;
	error = pfm_hotplug_init();
	if (error)
		goto exit_units;
	error = pfm_tracepoints_init();
	if (error)
		goto exit_hotplug;
	error = pfm_watchdog_init();
	if (error)
		goto exit_tracepoints;
	error = pfm_fast_init();
	if (error)
		goto exit_watchdog;
	error = pfm_sysfs_init();
	if (error)
		goto exit_fast;
	pfm_mappings_init();
	pfm_mmap_probe_init();
	error = misc_register(&pfm_device);
	if (error)
		goto exit_mappings;

	pr_info("%s, %u counters\n", pfm_pmu.name,
		(unsigned int)hweight_long(pfm_pmu.core_counters));
	return 0;

exit_mappings:
	pfm_mmap_probe_exit();
	pfm_mappings_exit();
	pfm_sysfs_exit();
exit_fast:
	pfm_fast_exit();
exit_watchdog:
	pfm_watchdog_exit();
exit_tracepoints:
	pfm_tracepoints_exit();
exit_hotplug:
	pfm_hotplug_exit();
exit_units:
	pfm_merge_exit();
	pfm_units_exit();
	pfm_arch_exit();
	return error;
}

/*
 * There is no context by now, because every descriptor holds a reference to the
 * module.
 */
static void __exit perfmon_exit(void)
{
	misc_deregister(&pfm_device);
	pfm_sysfs_exit();
	pfm_fast_exit();
	pfm_loans_exit();
	pfm_mmap_probe_exit();
	pfm_poll_exit();
	pfm_watchdog_exit();
	pfm_optional_probes_exit();
	pfm_tracepoints_exit();
	pfm_cgroup_exit();
	pfm_hotplug_exit();
	pfm_merge_exit();
	pfm_units_exit();
	pfm_arch_exit();
	/*
	 * Task work drops its reference to the module just before it returns,
	 * so wait for that return.
	 */
	synchronize_rcu_tasks();
	pfm_mappings_exit();
	pfm_flush_frees();
}

module_init(perfmon_init);
module_exit(perfmon_exit);
MODULE_DESCRIPTION("The perfmon2 interface to performance counters");
MODULE_LICENSE("GPL");
