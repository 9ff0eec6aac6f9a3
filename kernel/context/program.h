/* SPDX-License-Identifier: GPL-2.0-only */
/* Building a set's program from the PMCs that the user writes. */
#ifndef _PFM_CONTEXT_PROGRAM_H
#define _PFM_CONTEXT_PROGRAM_H

#include "pmu.h"

void pfm_program_reset(struct pfm_program *program);
void pfm_program_write(struct pfm_program *program, unsigned int pmc,
		       u64 value);
int pfm_program_check(const struct pfm_program *program,
		      struct pfm_reason *why);

#endif /* _PFM_CONTEXT_PROGRAM_H */
