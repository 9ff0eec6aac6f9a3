// SPDX-License-Identifier: GPL-2.0-only
/* The default of each setting. */
#include <linux/mm.h>
#include <linux/sizes.h>

#include "base/settings.h"

struct pfm_settings pfm_settings __read_mostly;

void __init pfm_settings_init(void)
{
	s64 eighth_of_memory = (s64)totalram_pages() * PAGE_SIZE / 8;

	pfm_settings = (struct pfm_settings){
		.task_group = -1,
		.sys_group = -1,
		.arg_mem_max = SZ_64K,
		.smpl_buffer_mem_max = eighth_of_memory,
		.user_mem_max = eighth_of_memory,
	};
}
