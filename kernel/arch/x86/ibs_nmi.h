/* SPDX-License-Identifier: GPL-2.0-only */
/* What IBS has to know about NMIs, beyond the core's accounts of them. */
#ifndef _PFM_X86_IBS_NMI_H
#define _PFM_X86_IBS_NMI_H

#include "pmu.h"

int pfm_ibs_nmi_init(pfm_interrupt_fn handler);

/* These act on the calling CPU, with interrupts off. */
void pfm_ibs_expect_nmi(void);
bool pfm_ibs_nmi_repeats(void);

#endif /* _PFM_X86_IBS_NMI_H */
