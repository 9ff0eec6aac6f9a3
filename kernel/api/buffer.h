/* SPDX-License-Identifier: GPL-2.0-only */
/* Asking for a sampling buffer, and mapping it. */
#ifndef _PFM_API_BUFFER_H
#define _PFM_API_BUFFER_H

struct pfarg_create;
struct pfm_context;
struct pfm_file;
struct vm_area_struct;

int pfm_add_buffer(struct pfm_file *f, struct pfm_context *ctx,
		   const struct pfarg_create *create);
int pfm_map_buffer(struct pfm_file *f, struct vm_area_struct *vma);

#endif /* _PFM_API_BUFFER_H */
