/* SPDX-License-Identifier: GPL-2.0-only */
/* Describing a mapping, in the words that perf's readers know. */
#ifndef _PFM_OUTPUT_MAPPING_H
#define _PFM_OUTPUT_MAPPING_H

#include <perfmon_v2.h>

struct vm_area_struct;

const char *pfm_describe_mapping(struct vm_area_struct *vma,
				 struct pfm_report_mapping *out, char *path);

#endif /* _PFM_OUTPUT_MAPPING_H */
