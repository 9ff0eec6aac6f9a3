/* SPDX-License-Identifier: MIT */
/*
 * The Pentium 4's own format. The module has neither it nor that processor.
 * Programs that try it still compile.
 */
#ifndef PERFMON_PEBS_P4_SMPL_H
#define PERFMON_PEBS_P4_SMPL_H

#include "perfmon_pebs_smpl.h"

#ifdef __x86_64__
#define PFM_PEBS_P4_SMPL_NAME "pebs64_p4"
#else
#define PFM_PEBS_P4_SMPL_NAME "pebs32_p4"
#endif
#define PFM_PEBS_P4_SMPL_VERSION     0x10000
#define PFM_PEBS_P4_SMPL_VERSION_MAJ 1
#define PFM_PEBS_P4_SMPL_VERSION_MIN 0

typedef struct {
	uint64_t cnt_reset;
	size_t buf_size, intr_thres;
	uint64_t reserved[6];
} pfm_pebs_p4_smpl_arg_t;

typedef struct {
	unsigned long bts_buf_base, bts_index, bts_abs_max, bts_intr_thres;
	unsigned long pebs_buf_base, pebs_index, pebs_abs_max, pebs_intr_thres;
	uint64_t pebs_cnt_reset;
} pfm_ds_area_p4_t;

typedef struct {
	uint64_t overflows;
	size_t buf_size, start_offs;
	uint32_t version, reserved1;
	uint64_t reserved2[5];
	pfm_ds_area_p4_t ds;
} pfm_pebs_p4_smpl_hdr_t;

#endif /* PERFMON_PEBS_P4_SMPL_H */
