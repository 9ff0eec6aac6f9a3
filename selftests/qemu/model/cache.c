// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The caches behind the data sources of PEBS and IBS: three direct-mapped levels
 * and a TLB, by linear address. They see only the accesses that those units look
 * at. Each CPU has one set for data, and one for IBS's fetches.
 */
#include "qemu/osdep.h"
#include "pmu.h"
#include "qemu/units.h"

#define PAGE	    (4 * KiB)
#define TLB_ENTRIES 512

static const struct {
	size_t size;
	uint16_t latency;
} levels[NR_MEMORY_LEVELS] = {
	[LEVEL_L1] = { 32 * KiB, 4 },
	[LEVEL_L2] = { 256 * KiB, 10 },
	[LEVEL_L3] = { 8 * MiB, 40 },
	[LEVEL_DRAM] = { .latency = 200 },
};

struct cache {
	uint64_t *lines[LEVEL_DRAM];
	uint64_t pages[TLB_ENTRIES];
};

static struct cache *cache_new(void)
{
	struct cache *cache = g_new0(struct cache, 1);

	for (int i = 0; i < LEVEL_DRAM; i++)
		cache->lines[i] = g_new0(uint64_t, levels[i].size / CACHE_LINE);
	return cache;
}

/*
 * Put @tag in its place among the @count, which is a power of two. Return true if
 * it was not there.
 */
static bool fill(uint64_t *tags, size_t count, uint64_t tag)
{
	uint64_t *place = &tags[tag & (count - 1)];
	bool miss = *place != tag;

	*place = tag;
	return miss;
}

/* The access fills every level that it misses. */
struct data_access cache_access(struct cache **cache, uint64_t address)
{
	enum memory_level level = LEVEL_L1;

	if (!*cache)
		*cache = cache_new();
	while (level < LEVEL_DRAM &&
	       fill((*cache)->lines[level], levels[level].size / CACHE_LINE,
		    address / CACHE_LINE))
		level++;
	return (struct data_access){
		.address = address,
		.level = level,
		.latency = levels[level].latency,
		.tlb_miss = fill((*cache)->pages, TLB_ENTRIES, address / PAGE),
	};
}
