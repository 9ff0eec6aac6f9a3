/* SPDX-License-Identifier: GPL-2.0-only */
/* Running the units of the sets that count on this CPU. */
#ifndef _PFM_CPU_UNITS_H
#define _PFM_CPU_UNITS_H

#include <linux/types.h>

struct pfm_cpu;
struct pfm_member;
struct pfm_sample;

/* This stands for every unit in a mask. */
#define PFM_ALL_UNITS (~0UL)

int pfm_units_init(void);
void pfm_units_exit(void);

void pfm_units_start(struct pfm_cpu *cpu, struct pfm_member *member);
void pfm_units_stop(struct pfm_cpu *cpu, struct pfm_member *member,
		    unsigned long units);
bool pfm_units_collect(struct pfm_cpu *cpu, struct pfm_member *member);
void pfm_units_annotate(unsigned long units, struct pfm_sample *sample);
void pfm_units_release_cpu(void);

#endif /* _PFM_CPU_UNITS_H */
