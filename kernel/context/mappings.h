/* SPDX-License-Identifier: GPL-2.0-only */
/* Having the current task report the mappings that it has just made. */
#ifndef _PFM_CONTEXT_MAPPINGS_H
#define _PFM_CONTEXT_MAPPINGS_H

struct vm_area_struct;

void pfm_mappings_init(void);
void pfm_mappings_exit(void);

void pfm_on_mmap(const struct vm_area_struct *vma);
void pfm_report_new_program(void);

#endif /* _PFM_CONTEXT_MAPPINGS_H */
