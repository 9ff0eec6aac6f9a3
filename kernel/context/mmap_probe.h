/* SPDX-License-Identifier: GPL-2.0-only */
/* Hearing of every mapping that is made or changed on the machine. */
#ifndef _PFM_CONTEXT_MMAP_PROBE_H
#define _PFM_CONTEXT_MMAP_PROBE_H

struct pfm_reason;
struct vm_area_struct;

/* This runs in the task that has changed @vma, and must not sleep. */
typedef void pfm_mmap_fn(struct vm_area_struct *vma);

int pfm_mmap_probe_get(pfm_mmap_fn *fn, struct pfm_reason *why);
void pfm_mmap_probe_put(void);
void pfm_mmap_probe_exit(void);

#endif /* _PFM_CONTEXT_MMAP_PROBE_H */
