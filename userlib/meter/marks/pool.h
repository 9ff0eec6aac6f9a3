/* SPDX-License-Identifier: MIT */
/*
 * The marks' memory. A mark with a new name must make no system call, which
 * malloc() cannot promise. Nothing is ever freed, so other threads may read what is
 * here without a lock.
 */
#ifndef METER_POOL_H
#define METER_POOL_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

/**
 * meter_pool_reserve() - reserve the pool's addresses, once for the process
 */
void meter_pool_reserve(void);

/**
 * meter_alloc() - get zeroed memory, which shares no cache line with any other
 * @size: the size in bytes
 *
 * Once the pool is used up, it comes from malloc(). errno is left as it is.
 *
 * Return: the memory, or NULL.
 */
void *meter_alloc(size_t size);

#pragma GCC visibility pop

#endif /* METER_POOL_H */
