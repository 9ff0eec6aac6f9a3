/* SPDX-License-Identifier: MIT */
/* Where perfmon2 programs look for the "default" format. It is in the ABI. */
#ifndef PERFMON_DFL_SMPL_H
#define PERFMON_DFL_SMPL_H

#include "perfmon.h"

#define PFM_DFL_SMPL_VERSION_MAJ PFM_VERSION_MAJOR(PFM_DFL_SMPL_VERSION)
#define PFM_DFL_SMPL_VERSION_MIN PFM_VERSION_MINOR(PFM_DFL_SMPL_VERSION)

#endif /* PERFMON_DFL_SMPL_H */
