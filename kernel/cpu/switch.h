/* SPDX-License-Identifier: GPL-2.0-only */
/* The hook that binds members to CPUs, as their threads come and go. */
#ifndef _PFM_CPU_SWITCH_H
#define _PFM_CPU_SWITCH_H

#include <linux/types.h>

struct task_struct;

void pfm_on_switch(void *data, bool preempt, struct task_struct *prev,
		   struct task_struct *next, unsigned int prev_state);

#endif /* _PFM_CPU_SWITCH_H */
