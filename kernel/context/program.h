/* SPDX-License-Identifier: GPL-2.0-only */
/* Building a set's program from the PMCs that the user writes. */
#ifndef _PFM_CONTEXT_PROGRAM_H
#define _PFM_CONTEXT_PROGRAM_H

#include "pmu.h"

void pfm_program_init(struct pfm_program *program, unsigned int kind,
		      u64 *memory);
void pfm_program_copy(struct pfm_program *to, u64 *memory,
		      const struct pfm_program *from);
void pfm_program_reset(struct pfm_program *program);
void pfm_program_write(struct pfm_program *program, unsigned int pmc,
		       u64 value);
int pfm_program_check(const struct pfm_program *program,
		      struct pfm_reason *why);

/*
 * Return the bytes of memory that a program's PMCs and its bitmap take, on this
 * processor.
 */
static inline size_t pfm_program_size(void)
{
	return (pfm_pmu.nr_pmcs + BITS_TO_U64(pfm_pmu.nr_pmcs)) * sizeof(u64);
}

#endif /* _PFM_CONTEXT_PROGRAM_H */
