// SPDX-License-Identifier: MIT
/* The marks' memory. */
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "pool.h"

/* This holds about 60,000 regions. Only the pages that are used take memory. */
#define POOL_SIZE  (32 << 20)
#define CACHE_LINE 64

static char *pool;
static atomic_size_t left;

void meter_pool_reserve(void)
{
	pool = mmap(NULL, POOL_SIZE, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (pool == MAP_FAILED)
		return;
	/* A huge page would cost a small program 2 MiB. */
	madvise(pool, POOL_SIZE, MADV_NOHUGEPAGE);
	left = POOL_SIZE;
}

void *meter_alloc(size_t size)
{
	size_t before = left;
	int error = errno;
	void *memory;

	size = (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
	while (before >= size)
		if (atomic_compare_exchange_weak(&left, &before, before - size))
			return pool + POOL_SIZE - before;

	memory = aligned_alloc(CACHE_LINE, size);
	errno = error;
	return memory ? memset(memory, 0, size) : NULL;
}
