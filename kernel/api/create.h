/* SPDX-License-Identifier: GPL-2.0-only */
/* The three ioctls that give a descriptor its context. */
#ifndef _PFM_API_CREATE_H
#define _PFM_API_CREATE_H

#include "api/file.h"

int pfm_ioctl_create(struct pfm_file *f,
		     const struct pfarg_create __user *user);
int pfm_ioctl_find(struct pfm_file *f, const u32 __user *user);
int pfm_ioctl_setup(struct pfm_file *f, const struct pfarg_setup __user *user);

#endif /* _PFM_API_CREATE_H */
