/* SPDX-License-Identifier: MIT */
/*
 * The Core 2 format that "pebs" superseded. The module refuses it, because its
 * header shows the processor's DS area. Programs that try it still compile.
 */
#ifndef PERFMON_PEBS_CORE_SMPL_H
#define PERFMON_PEBS_CORE_SMPL_H

#include "perfmon.h"

#define PFM_PEBS_CORE_SMPL_NAME	       "pebs_core"
#define PFM_PEBS_CORE_SMPL_VERSION     0x10000
#define PFM_PEBS_CORE_SMPL_VERSION_MAJ 1
#define PFM_PEBS_CORE_SMPL_VERSION_MIN 0

typedef struct {
	uint64_t cnt_reset, buf_size, intr_thres, reserved[6];
} pfm_pebs_core_smpl_arg_t;

typedef struct {
	uint64_t bts_buf_base, bts_index, bts_abs_max, bts_intr_thres;
	uint64_t pebs_buf_base, pebs_index, pebs_abs_max, pebs_intr_thres;
	uint64_t pebs_cnt_reset;
} pfm_ds_area_core_t;

typedef struct {
	uint64_t overflows;
	size_t buf_size, start_offs;
	uint32_t version, reserved1;
	uint64_t reserved2[5];
	pfm_ds_area_core_t ds;
} pfm_pebs_core_smpl_hdr_t;

#endif /* PERFMON_PEBS_CORE_SMPL_H */
