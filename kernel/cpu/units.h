/* SPDX-License-Identifier: GPL-2.0-only */
/* Running the units of the set that counts on this CPU. */
#ifndef _PFM_CPU_UNITS_H
#define _PFM_CPU_UNITS_H

#include <linux/types.h>

struct pfm_cpu;
struct pfm_sample;

int pfm_units_init(void);
void pfm_units_exit(void);

void pfm_units_start(struct pfm_cpu *cpu);
void pfm_units_stop(struct pfm_cpu *cpu);
bool pfm_units_collect(struct pfm_cpu *cpu);
void pfm_units_annotate(unsigned long units, struct pfm_sample *sample);
void pfm_units_release_cpu(void);

#endif /* _PFM_CPU_UNITS_H */
