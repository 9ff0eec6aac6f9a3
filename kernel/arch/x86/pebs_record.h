/* SPDX-License-Identifier: GPL-2.0-only */
/* What a program's PEBS records are of, and reading them on its behalf. */
#ifndef _PFM_X86_PEBS_RECORD_H
#define _PFM_X86_PEBS_RECORD_H

#include "base/sample.h"
#include "pebs.h"

unsigned long pfm_pebs_counters(const struct pfm_program *program);
bool pfm_pebs_counts_kernel(const struct pfm_program *program);
unsigned long pfm_pebs_memory_counters(const struct pfm_program *program);
unsigned long pfm_pebs_named_by(const struct pfm_program *program,
				unsigned long precise,
				const struct pfm_pebs_exact_smpl_entry *record);
bool pfm_pebs_censor(const struct pfm_program *program, unsigned long counters,
		     struct pfm_pebs_exact_smpl_entry *record);
struct pfm_precise
pfm_pebs_summarize(const struct pfm_program *program,
		   const struct pfm_pebs_exact_smpl_entry *record);

#endif /* _PFM_X86_PEBS_RECORD_H */
