/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Pausing, resuming and reading the counters of the member that is bound to
 * this CPU. The caller of each is between pfm_cpu_enter() and pfm_cpu_leave(),
 * or is the NMI.
 */
#ifndef _PFM_CPU_COUNTERS_H
#define _PFM_CPU_COUNTERS_H

struct pfm_cpu;
struct pfm_set;
struct pt_regs;

void pfm_counters_init(void);

void pfm_cpu_pause(struct pfm_cpu *cpu, struct pt_regs *regs);
void pfm_cpu_resume(struct pfm_cpu *cpu);

struct pfm_set *pfm_cpu_pause_enabled(struct pfm_cpu *cpu,
				      struct pt_regs *regs);
void pfm_cpu_resume_enabled(struct pfm_cpu *cpu, struct pfm_set *enabled);

void pfm_cpu_collect_events(struct pfm_cpu *cpu);
void pfm_cpu_collect(struct pfm_cpu *cpu);

#endif /* _PFM_CPU_COUNTERS_H */
