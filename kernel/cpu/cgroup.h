/* SPDX-License-Identifier: GPL-2.0-only */
/* Letting a CPU's member count only while the CPU runs a cgroup's tasks. */
#ifndef _PFM_CPU_CGROUP_H
#define _PFM_CPU_CGROUP_H

#include "cpu/member.h"

void pfm_cgroup_init(void);
void pfm_cgroup_exit(void);
void pfm_cgroup_prepare_bind(struct pfm_member *member);

void pfm_cgroup_on_switch(void *data, bool preempt, struct task_struct *prev,
			  struct task_struct *next, unsigned int prev_state);
void pfm_cgroup_on_move(void *data, struct cgroup *cgroup, const char *path,
			struct task_struct *task, bool whole_process);

#endif /* _PFM_CPU_CGROUP_H */
