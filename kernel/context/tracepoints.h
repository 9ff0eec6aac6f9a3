/* SPDX-License-Identifier: GPL-2.0-only */
/* Attaching the module's probes to the kernel's tracepoints. */
#ifndef _PFM_CONTEXT_TRACEPOINTS_H
#define _PFM_CONTEXT_TRACEPOINTS_H

/**
 * enum pfm_probes - probes that are attached and detached together
 * @PFM_PROBES_TASKS: fork, exec, rename and exit. These are rare, and their
 *	probes cost far less than attaching them does, so they stay while the
 *	module is loaded
 * @PFM_PROBES_GUESTS: the same holds for KVM's, whenever KVM is loaded
 * @PFM_PROBES_SWITCH: the scheduler, while any context exists
 * @PFM_PROBES_PERF: perf's writes, while a context exists and perf intrudes
 * @PFM_PROBES_BLOCKING: signals and returns to user mode, while a context with
 *	PFM_FL_NOTIFY_BLOCK exists
 * @PFM_PROBES_SOFTWARE: switches, page faults and their signals, for contexts
 *	with PFM_FL_SOFTWARE
 * @PFM_PROBES_MIGRATIONS: migrations, for those of them that are system-wide
 * @PFM_PROBES_CGROUPS: switches and moves, for contexts that have a cgroup
 * @PFM_NR_PROBES: the number of groups
 */
enum pfm_probes {
	PFM_PROBES_TASKS,
	PFM_PROBES_GUESTS,
	PFM_PROBES_SWITCH,
	PFM_PROBES_PERF,
	PFM_PROBES_BLOCKING,
	PFM_PROBES_SOFTWARE,
	PFM_PROBES_MIGRATIONS,
	PFM_PROBES_CGROUPS,
	PFM_NR_PROBES,
};

int pfm_tracepoints_init(void);
void pfm_tracepoints_exit(void);

int pfm_probes_attach(enum pfm_probes group);
void pfm_probes_detach(enum pfm_probes group);

#endif /* _PFM_CONTEXT_TRACEPOINTS_H */
