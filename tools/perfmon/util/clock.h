/* SPDX-License-Identifier: MIT */
/* The clock for deadlines and timestamps. */
#ifndef UTIL_CLOCK_H
#define UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>

#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC  1000000000ULL

/**
 * now_ns() - read CLOCK_MONOTONIC, the clock that the module stamps samples with
 *
 * Return: the time in nanoseconds.
 */
static inline uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

#endif /* UTIL_CLOCK_H */
