// SPDX-License-Identifier: GPL-2.0-only
/*
 * Leaving room in a memory cgroup for the programs that run in it.
 *
 * It is not enough that our own allocations fail without calling the OOM
 * killer. A buffer that does not fit would fill the cgroup to the brim before
 * it failed, and a page fault of the measured program would then call the
 * killer for us.
 */
#include <linux/memcontrol.h>
#include <linux/sched/mm.h>
#include <linux/sizes.h>

#include "base/headroom.h"
#include "base/quota.h"

#define HEADROOM SZ_1M

/* Return how many more pages @memcg and all of its ancestors can be charged. */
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
 * A full cgroup may hold page cache that it could drop, but only a charge makes
 * it reclaim. So try a charge, and give it back. It is for one large page, so
 * that a failure leaves the cgroup no fuller than it was.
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

/**
 * pfm_has_headroom() - ask whether a cgroup can spare some memory
 * @memcg: the cgroup
 * @size: the bytes that the caller is about to allocate, at most HEADROOM
 *
 * Context: May sleep.
 * Return: true if the cgroup would have HEADROOM left afterwards.
 */
bool pfm_has_headroom(struct mem_cgroup *memcg, size_t size)
{
	if (free_pages_in(memcg) >= PFN_UP(HEADROOM + size) ||
	    can_make_room(memcg))
		return true;
	pfm_flush_frees();
	return can_make_room(memcg);
}
