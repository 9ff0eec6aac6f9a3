// SPDX-License-Identifier: GPL-2.0-only
/*
 * Leaving room in a memory cgroup for its other users.
 *
 * It is not enough that our own allocations fail without calling the OOM killer.
 * A buffer that does not fit would fill the cgroup to the brim before it failed,
 * and a page fault of the measured program would then call the killer for us.
 */
#include <linux/memcontrol.h>
#include <linux/sched/mm.h>
#include <linux/sizes.h>

#include "perfmon.h"

#define HEADROOM SZ_1M

/* The pages that can be charged to @memcg before it, or an ancestor, is full. */
static unsigned long free_pages_in(struct mem_cgroup *memcg)
{
	unsigned long least = ULONG_MAX;

#ifdef CONFIG_MEMCG
	for (; memcg; memcg = parent_mem_cgroup(memcg)) {
		unsigned long max = READ_ONCE(memcg->memory.max);
		unsigned long used = page_counter_read(&memcg->memory);

		least = min(least, max - min(used, max));
	}
#endif
	return least;
}

/*
 * Only a charge makes a cgroup reclaim its cache. That of a single large page
 * either succeeds or takes nothing.
 */
static bool can_make_room(struct mem_cgroup *memcg)
{
	struct mem_cgroup *callers = set_active_memcg(memcg);
	unsigned int order = get_order(2 * HEADROOM);
	struct page *trial = alloc_pages(PFM_GFP_SLEEP, order);

	set_active_memcg(callers);
	if (trial)
		__free_pages(trial, order);
	return trial;
}

/*
 * Would @memcg have HEADROOM left after a charge of @size, which is no more than
 * that? May sleep.
 */
bool pfm_has_headroom(struct mem_cgroup *memcg, size_t size)
{
	if (free_pages_in(memcg) >= PFN_UP(HEADROOM + size) ||
	    can_make_room(memcg))
		return true;
	pfm_free_retired();
	return can_make_room(memcg);
}
