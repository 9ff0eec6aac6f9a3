/* SPDX-License-Identifier: GPL-2.0-only */
/* A CPU's timers, which end turns and end throttling. */
#ifndef _PFM_CPU_TIMERS_H
#define _PFM_CPU_TIMERS_H

#include <linux/types.h>

struct pfm_cpu;

void pfm_timers_init(void);
void pfm_cpu_start_timeout(struct pfm_cpu *cpu, u64 left);
void pfm_cpu_cancel_timers(struct pfm_cpu *cpu);

#endif /* _PFM_CPU_TIMERS_H */
