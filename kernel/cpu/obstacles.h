/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether a bound member may count, when its CPU has an obstacle. */
#ifndef _PFM_CPU_OBSTACLES_H
#define _PFM_CPU_OBSTACLES_H

#include <linux/types.h>

struct pfm_cpu;
struct pfm_member;

bool pfm_cpu_may_count(struct pfm_cpu *cpu, struct pfm_member *member);

#endif /* _PFM_CPU_OBSTACLES_H */
