/* SPDX-License-Identifier: MIT */
/* Memory for code that must not call malloc(). lock.h says why it must not. */
#ifndef PMAPI_MAP_H
#define PMAPI_MAP_H

#include <stddef.h>
#include <sys/mman.h>

/**
 * pmapi_map() - get zeroed memory, which munmap() frees
 * @size: its size in bytes
 *
 * Return: the memory, or NULL.
 */
static inline void *pmapi_map(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return memory == MAP_FAILED ? NULL : memory;
}

#endif /* PMAPI_MAP_H */
