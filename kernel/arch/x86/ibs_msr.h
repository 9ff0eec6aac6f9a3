/* SPDX-License-Identifier: GPL-2.0-only */
/* Running an IBS unit's hardware, on the calling CPU, with interrupts off. */
#ifndef _PFM_X86_IBS_MSR_H
#define _PFM_X86_IBS_MSR_H

#include "ibs.h"

/**
 * enum pfm_ibs_outcome - what has become of a unit since it was armed
 * @IBS_TAKEN: somebody else has taken it, or had it already
 * @IBS_COUNTED: it has counted, but not as far as its sample
 * @IBS_SAMPLED: it has taken the sample, which is now in its struct pfm_ibs_cpu
 */
enum pfm_ibs_outcome {
	IBS_TAKEN,
	IBS_COUNTED,
	IBS_SAMPLED
};

bool pfm_ibs_is_busy(const struct pfm_ibs *ibs);
bool pfm_ibs_arm(const struct pfm_ibs *ibs, u64 control);
enum pfm_ibs_outcome pfm_ibs_disarm(const struct pfm_ibs *ibs, u64 *events);

#endif /* _PFM_X86_IBS_MSR_H */
