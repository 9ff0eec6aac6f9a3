/* SPDX-License-Identifier: GPL-2.0-only */
/* The settings that root can change in /sys/kernel/perfmon. */
#ifndef _PFM_BASE_SETTINGS_H
#define _PFM_BASE_SETTINGS_H

#include <linux/types.h>

/**
 * struct pfm_settings - the value of each writable file
 * @task_group: the gid that may create per-thread contexts, or -1 for anyone
 * @sys_group: the gid that may create system-wide contexts, or -1 for anyone
 * @arg_mem_max: the most bytes in an array that one ioctl takes
 * @smpl_buffer_mem_max: the most bytes in all sampling buffers together
 * @user_mem_max: the most bytes of other kernel memory that one user holds
 *
 * No lock covers them, so read each with READ_ONCE().
 */
struct pfm_settings {
	s64 task_group;
	s64 sys_group;
	s64 arg_mem_max;
	s64 smpl_buffer_mem_max;
	s64 user_mem_max;
};

extern struct pfm_settings pfm_settings;

void pfm_settings_init(void);

#endif /* _PFM_BASE_SETTINGS_H */
