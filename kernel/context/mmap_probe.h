/* SPDX-License-Identifier: GPL-2.0-only */
/* Hearing of every mapping that is made or changed on the machine. */
#ifndef _PFM_CONTEXT_MMAP_PROBE_H
#define _PFM_CONTEXT_MMAP_PROBE_H

struct pfm_reason;

void pfm_mmap_probe_init(void);
void pfm_mmap_probe_exit(void);

int pfm_mmap_probe_get(struct pfm_reason *why);
void pfm_mmap_probe_put(void);

#endif /* _PFM_CONTEXT_MMAP_PROBE_H */
