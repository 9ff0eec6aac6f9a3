/* SPDX-License-Identifier: GPL-2.0-only */
/* The two ioctls that say who holds the counters. Neither needs a context. */
#ifndef _PFM_API_HOLDERS_H
#define _PFM_API_HOLDERS_H

#include "api/file.h"

int pfm_ioctl_get_holder(struct pfm_file *f, struct pfarg_holder __user *user);
int pfm_ioctl_get_others(struct pfm_file *f, u32 __user *user);

#endif /* _PFM_API_HOLDERS_H */
