/* SPDX-License-Identifier: MIT */
/*
 * perfmon2 programs include this header for the "pebs_core" sampling format of
 * Core 2. The format itself is defined in perfmon_v2.h.
 */
#ifndef PERFMON_PEBS_CORE_SMPL_H
#define PERFMON_PEBS_CORE_SMPL_H

#include "perfmon.h"

#define PFM_PEBS_CORE_SMPL_VERSION_MAJ 1
#define PFM_PEBS_CORE_SMPL_VERSION_MIN 0

typedef struct pfm_pebs_core_smpl_arg pfm_pebs_core_smpl_arg_t;
typedef struct pfm_ds_area_core pfm_ds_area_core_t;

/*
 * This is struct pfm_pebs_core_smpl_hdr, with the types that those programs
 * print. In a 32-bit program, each size_t is the low half of its field.
 */
typedef struct {
	uint64_t overflows;
	size_t buf_size;
#if __SIZEOF_SIZE_T__ == 4
	uint32_t buf_size_high;
#endif
	size_t start_offs;
#if __SIZEOF_SIZE_T__ == 4
	uint32_t start_offs_high;
#endif
	uint32_t version;
	uint32_t reserved1;
	uint64_t reserved2[5];
	pfm_ds_area_core_t ds;
} pfm_pebs_core_smpl_hdr_t;

#endif /* PERFMON_PEBS_CORE_SMPL_H */
