/* SPDX-License-Identifier: GPL-2.0-only */
/* Binding members to CPUs, as their threads come and go. */
#ifndef _PFM_CPU_SWITCH_H
#define _PFM_CPU_SWITCH_H

#include <linux/types.h>

struct pfm_cpu;
struct pfm_member;
struct task_struct;

void pfm_on_switch(void *data, bool preempt, struct task_struct *prev,
		   struct task_struct *next, unsigned int prev_state);
void pfm_bind_current(void *unused);
void pfm_cpu_unbind(struct pfm_cpu *cpu);
void pfm_set_system_member(unsigned int n, struct pfm_member *member);

#endif /* _PFM_CPU_SWITCH_H */
