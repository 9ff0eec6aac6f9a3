/* SPDX-License-Identifier: GPL-2.0-only */
/* The P6's way to drive two counters, which Core Duo needs too. */
#ifndef _PFM_X86_P6_H
#define _PFM_X86_P6_H

#include "pmu.h"

extern const struct pfm_pmu_ops pfm_p6_ops;

#endif /* _PFM_X86_P6_H */
