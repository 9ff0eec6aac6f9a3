/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A qualifier is a register that says what a few special events of the general
 * counters are to count. The offcore and front-end units consist of these.
 */
#ifndef _PFM_X86_QUALIFIER_H
#define _PFM_X86_QUALIFIER_H

#include "cores.h"

/**
 * struct pfm_qualifies - a qualifier on one design of core
 * @bits: the bits that it has, or 0 if that core lacks it
 * @events: the unit mask and code of the events that depend on it. A select may
 *	have further bits in its unit mask
 */
struct pfm_qualifies {
	u64 bits;
	u16 events[3];
};

/**
 * struct pfm_qualifier - a qualifier
 * @name: the manual's name for it
 * @role: its role
 * @pmc: its number
 * @msr: its address
 * @on: for each design of core, what it is like there
 */
struct pfm_qualifier {
	const char *name;
	const char *role;
	unsigned int pmc;
	u32 msr;
	struct pfm_qualifies on[NR_CORES];
};

bool pfm_qualifier_add(const struct pfm_qualifier *qualifier, u64 absent_bits);
bool pfm_qualifier_prepare(const struct pfm_qualifier *qualifier,
			   struct pfm_program *program);
void pfm_qualifier_start(const struct pfm_qualifier *qualifier,
			 const struct pfm_program *program);

#endif /* _PFM_X86_QUALIFIER_H */
