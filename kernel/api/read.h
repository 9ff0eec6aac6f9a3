/* SPDX-License-Identifier: GPL-2.0-only */
/* The ioctls that read PMDs. They differ in the structure of an element. */
#ifndef _PFM_API_READ_H
#define _PFM_API_READ_H

#include <linux/compiler_types.h>

struct pfarg_vec;
struct pfm_file;

int pfm_ioctl_read_values(struct pfm_file *f,
			  const struct pfarg_vec __user *user);
int pfm_ioctl_read_v2(struct pfm_file *f, const struct pfarg_vec __user *user);
int pfm_ioctl_read_v3(struct pfm_file *f, const struct pfarg_vec __user *user);
int pfm_ioctl_read_timed(struct pfm_file *f,
			 const struct pfarg_vec __user *user);
int pfm_ioctl_read_by_kind(struct pfm_file *f,
			   const struct pfarg_vec __user *user);

#endif /* _PFM_API_READ_H */
