/* SPDX-License-Identifier: GPL-2.0-only */
/* The directory /sys/kernel/perfmon. */
#ifndef _PFM_API_SYSFS_H
#define _PFM_API_SYSFS_H

int pfm_sysfs_init(void);
void pfm_sysfs_exit(void);

#endif /* _PFM_API_SYSFS_H */
