/* SPDX-License-Identifier: GPL-2.0-only */
/* Zen's pairs of counters, for the event that is too fast for one. */
#ifndef _PFM_X86_AMD_PAIR_H
#define _PFM_X86_AMD_PAIR_H

#include "amd.h"

#define CODE_FLOPS 0x003

static inline bool pfm_amd_needs_pair(u64 select)
{
	return (select & SELECT_CODE_WIDE) == CODE_FLOPS &&
	       boot_cpu_data.x86 >= FAMILY_ZEN;
}

/* Return the counters that can be the first of a pair. */
static inline unsigned long pfm_amd_pair_counters(void)
{
	return (BIT(0) | BIT(2) | BIT(4)) & (pfm_x86.general >> 1);
}

/*
 * Note that counter @n of a program needs a pair. The global control has to
 * enable both counters.
 */
static inline void pfm_amd_add_pair(struct pfm_program *program, unsigned int n)
{
	program->paired |= BIT(n) & pfm_amd_pair_counters();
	program->enable |= pfm_partners(program->paired);
}

/* Return true if this CPU has a program's pairs, and no others. */
static inline bool pfm_amd_has_pairs_of(const struct pfm_program *program)
{
	return program->paired == __this_cpu_read(pfm_x86_cpu.paired);
}

const char *pfm_amd_pair_unsupported(unsigned int pmc, u64 value, u32 flags,
				     const struct pfm_program *program);
void pfm_amd_load_pairs(unsigned long paired);

#endif /* _PFM_X86_AMD_PAIR_H */
