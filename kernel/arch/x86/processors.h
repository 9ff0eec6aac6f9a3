/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kinds of processor. Each function returns NULL unless this machine is of
 * its kind. Otherwise it describes the registers, and returns their operations.
 */
#ifndef _PFM_X86_PROCESSORS_H
#define _PFM_X86_PROCESSORS_H

struct pfm_pmu_ops;

const struct pfm_pmu_ops *pfm_amd_detect(void);
const struct pfm_pmu_ops *pfm_intel_detect(void);
const struct pfm_pmu_ops *pfm_nehalem_detect(void);
const struct pfm_pmu_ops *pfm_p6_detect(void);

#endif /* _PFM_X86_PROCESSORS_H */
