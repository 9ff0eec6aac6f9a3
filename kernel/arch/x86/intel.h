/* SPDX-License-Identifier: GPL-2.0-only */
/* What Intel's architectural PMU offers to particular models and to units. */
#ifndef _PFM_X86_INTEL_H
#define _PFM_X86_INTEL_H

#include "x86.h"

u64 pfm_intel_capabilities(void);

void pfm_intel_prepare(struct pfm_program *program);
unsigned long pfm_intel_load(const struct pfm_program *program);
const char *pfm_intel_privileged(unsigned int pmc, u64 value);

#endif /* _PFM_X86_INTEL_H */
