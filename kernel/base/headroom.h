/* SPDX-License-Identifier: GPL-2.0-only */
/* Leaving room in a memory cgroup for the programs that run in it. */
#ifndef _PFM_BASE_HEADROOM_H
#define _PFM_BASE_HEADROOM_H

#include <linux/types.h>

struct mem_cgroup;

bool pfm_has_headroom(struct mem_cgroup *memcg, size_t size);

#endif /* _PFM_BASE_HEADROOM_H */
