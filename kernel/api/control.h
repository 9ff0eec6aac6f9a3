/* SPDX-License-Identifier: GPL-2.0-only */
/* The ioctls on a context whose argument is one structure. */
#ifndef _PFM_API_CONTROL_H
#define _PFM_API_CONTROL_H

#include "api/file.h"

int pfm_ioctl_load(struct pfm_file *f, const struct pfarg_load __user *user);
int pfm_ioctl_add_target(struct pfm_file *f, const u32 __user *user);
int pfm_ioctl_start_in_set(struct pfm_file *f,
			   const struct pfarg_start __user *user);
int pfm_ioctl_get_info(struct pfm_file *f, struct pfarg_info __user *user);
int pfm_ioctl_set_label(struct pfm_file *f,
			const struct pfarg_label __user *user);
int pfm_ioctl_get_member(struct pfm_file *f, struct pfarg_member __user *user);
int pfm_ioctl_control(struct pfm_file *f,
		      const struct pfarg_control __user *user);
int pfm_ioctl_report_tasks(struct pfm_file *f,
			   struct pfarg_cursor __user *user);
int pfm_ioctl_read_software(struct pfm_file *f,
			    struct pfarg_software __user *user);
int pfm_ioctl_set_cgroup(struct pfm_file *f, const s32 __user *user);

#endif /* _PFM_API_CONTROL_H */
