/* SPDX-License-Identifier: MIT */
/*
 * perfmon2 programs include this header for the "default" sampling format. The
 * format itself is defined in perfmon_v2.h.
 */
#ifndef PERFMON_DFL_SMPL_H
#define PERFMON_DFL_SMPL_H

#include "perfmon.h"

#define PFM_DFL_SMPL_VERSION_MAJ PFM_VERSION_MAJOR(PFM_DFL_SMPL_VERSION)
#define PFM_DFL_SMPL_VERSION_MIN PFM_VERSION_MINOR(PFM_DFL_SMPL_VERSION)

#endif /* PERFMON_DFL_SMPL_H */
