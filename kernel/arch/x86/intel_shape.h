/* SPDX-License-Identifier: GPL-2.0-only */
/* What CPUID says about Intel's architectural PMU. */
#ifndef _PFM_X86_INTEL_SHAPE_H
#define _PFM_X86_INTEL_SHAPE_H

#include "x86.h"

/**
 * struct pfm_shape - the counters of one kind of core
 * @version: the version of the architecture, or 0 if there is no PMU
 * @general: a bit for each general counter
 * @fixed: a bit for each fixed counter
 * @width: the bits in a general counter
 * @fixed_width: the bits in a fixed counter
 * @select_bits: the optional fields that its selects have
 */
struct pfm_shape {
	unsigned int version;
	unsigned long general;
	unsigned long fixed;
	unsigned int width;
	unsigned int fixed_width;
	u64 select_bits;
};

struct pfm_shape pfm_intel_shape(unsigned int kind);
struct pfm_shape pfm_intel_common_shape(void);

#endif /* _PFM_X86_INTEL_SHAPE_H */
