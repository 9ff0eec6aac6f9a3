// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The caches behind load latency: three direct-mapped levels for each CPU, by
 * linear address. They see only the loads that load latency looks at.
 */
#include "qemu/osdep.h"
#include "pmu.h"
#include "qemu/units.h"

#define LINE	  64
#define NR_LEVELS 3

#define DRAM_SOURCE  0xc /* local, exclusive */
#define DRAM_LATENCY 200

static const struct {
	size_t size;
	uint16_t source, latency;
} levels[NR_LEVELS] = {
	{ 32 * KiB, 0x1, 4 },
	{ 256 * KiB, 0x3, 10 },
	{ 8 * MiB, 0x4, 40 },
};

struct cache {
	uint64_t *lines[NR_LEVELS];
};

static struct cache *cache_new(void)
{
	struct cache *cache = g_new(struct cache, 1);

	for (int i = 0; i < NR_LEVELS; i++)
		cache->lines[i] = g_new0(uint64_t, levels[i].size / LINE);
	return cache;
}

/* The load fills every level that it misses. */
struct load cache_load(struct cache **cache, uint64_t address)
{
	uint64_t line = address / LINE;

	if (!*cache)
		*cache = cache_new();
	for (int i = 0; i < NR_LEVELS; i++) {
		uint64_t *slot =
			&(*cache)->lines[i][line % (levels[i].size / LINE)];

		if (*slot == line)
			return (struct load){ address, levels[i].source,
					      levels[i].latency };
		*slot = line;
	}
	return (struct load){ address, DRAM_SOURCE, DRAM_LATENCY };
}
