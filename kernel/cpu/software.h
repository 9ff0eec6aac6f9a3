/* SPDX-License-Identifier: GPL-2.0-only */
/* Counting time, switches, migrations and page faults, as perf does. */
#ifndef _PFM_CPU_SOFTWARE_H
#define _PFM_CPU_SOFTWARE_H

#include "cpu/state.h"

struct kernel_siginfo;

/* These are the kinds of fault that are counted for each mode. */
enum pfm_fault_kind {
	PFM_FAULT_ANY,
	PFM_FAULT_MINOR,
	PFM_FAULT_MAJOR,
	PFM_NR_FAULT_KINDS,
};

/* These index arrays of counts. Add a kind of fault to the last two. */
enum pfm_software_event {
	PFM_SW_TIME,
	PFM_SW_SWITCHES,
	PFM_SW_MIGRATIONS,
	PFM_SW_USER_FAULTS,
	PFM_SW_KERNEL_FAULTS = PFM_SW_USER_FAULTS + PFM_NR_FAULT_KINDS,
	PFM_NR_SW_EVENTS = PFM_SW_KERNEL_FAULTS + PFM_NR_FAULT_KINDS,
};

/**
 * enum pfm_exec_phase - whether a member's thread is loading a new program
 * @PFM_EXEC_NONE: it is not
 * @PFM_EXEC_LOADS: it is, and the exec hook has yet to check the access to it
 * @PFM_EXEC_STARTS: the same, and that hook is to start the context
 */
enum pfm_exec_phase {
	PFM_EXEC_NONE,
	PFM_EXEC_LOADS,
	PFM_EXEC_STARTS,
};

/**
 * struct pfm_software - what a member has if its context has PFM_FL_SOFTWARE
 * @counts: its own events. These belong to the member's owner
 * @nr_migrations: its thread's se.nr_migrations when that last began to run
 * @notes: the PFM_NOTE_* of a fault in which its thread has left the CPU
 * @exec: how far its thread is in an exec
 *
 * Only the CPU that runs the thread uses the last three.
 */
struct pfm_software {
	u64 counts[PFM_NR_SW_EVENTS];
	u64 nr_migrations;
	unsigned int notes;
	enum pfm_exec_phase exec;
};

void pfm_software_credit(struct pfm_cpu *cpu);
void pfm_software_update(struct pfm_member *member, void *unused);
void pfm_software_begin_exec(struct pfm_member *member, bool starts);

void pfm_software_on_switch(void *data, bool preempt, struct task_struct *prev,
			    struct task_struct *next, unsigned int prev_state);
void pfm_software_on_fault(void *data, unsigned long address,
			   struct pt_regs *regs, unsigned long error_code);
void pfm_software_on_signal(void *data, int sig, struct kernel_siginfo *info,
			    struct task_struct *task, int group, int result);

#endif /* _PFM_CPU_SOFTWARE_H */
