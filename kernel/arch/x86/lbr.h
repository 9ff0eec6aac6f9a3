/* SPDX-License-Identifier: GPL-2.0-only */
/* What this processor's branch stack is like, for the unit that drives it. */
#ifndef _PFM_X86_LBR_H
#define _PFM_X86_LBR_H

#include "lbr_entry.h"
#include "x86.h"

#define LBR_MAX_DEPTH 32

/**
 * struct pfm_lbr - the branch stack
 * @layout: the layout of an entry
 * @depth: the number of entries, a power of two
 * @from: the first MSR for a source
 * @to: the first for a target, or 0 if there are none
 * @info: the first for an entry's information, or 0 if there are none
 * @stride: the distance between two entries' MSRs
 * @control: the MSR that filters branches, or 0 if there is none
 * @select_bits: the PFM_LBR_* that work
 * @cannot_freeze: true if it goes on recording after an overflow
 */
struct pfm_lbr {
	struct pfm_lbr_layout layout;
	unsigned int depth;
	u32 from, to, info;
	u32 stride;
	u32 control;
	u64 select_bits;
	bool cannot_freeze;
};

const char *pfm_lbr_find(struct pfm_lbr *lbr);

#endif /* _PFM_X86_LBR_H */
