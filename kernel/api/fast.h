/* SPDX-License-Identifier: GPL-2.0-only */
/* Mapping a fast-read page, and arming it. */
#ifndef _PFM_API_FAST_H
#define _PFM_API_FAST_H

#include <linux/compiler_types.h>

struct pfarg_fast;
struct pfm_file;
struct vm_area_struct;

int pfm_fast_init(void);
void pfm_fast_exit(void);
int pfm_map_fast_page(struct pfm_file *f, struct vm_area_struct *vma);
int pfm_ioctl_arm_fast(struct pfm_file *f,
		       const struct pfarg_fast __user *user);

#endif /* _PFM_API_FAST_H */
