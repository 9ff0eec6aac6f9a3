/* SPDX-License-Identifier: GPL-2.0-only */
/* The overflow interrupt, which x86 delivers as an NMI. */
#ifndef _PFM_X86_NMI_H
#define _PFM_X86_NMI_H

#include "pmu.h"

int pfm_x86_nmi_init(pfm_interrupt_fn handler);
void pfm_x86_nmi_exit(void);
void pfm_x86_unmask_nmi(void);

#endif /* _PFM_X86_NMI_H */
