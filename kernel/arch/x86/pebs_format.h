/* SPDX-License-Identifier: GPL-2.0-only */
/* The sampling formats that the PEBS unit fills directly. */
#ifndef _PFM_X86_PEBS_FORMAT_H
#define _PFM_X86_PEBS_FORMAT_H

#include <perfmon_v2.h>

#include "base/format.h"

extern const struct pfm_format pfm_pebs_format, pfm_pebs_core_format;

u64 pfm_pebs_format_period(const struct pfm_buffer *buffer, unsigned int pmd);
unsigned int pfm_pebs_format_room(const struct pfm_buffer *buffer);
void pfm_pebs_format_add(struct pfm_buffer *buffer,
			 const struct pfm_pebs_exact_smpl_entry *record);

#endif /* _PFM_X86_PEBS_FORMAT_H */
