/* SPDX-License-Identifier: MIT */
/* What regions share with the fast read. */
#ifndef PERFMON_FAST_PRIVATE_H
#define PERFMON_FAST_PRIVATE_H

#include <perfmon/perfmon_fast.h>

#include "call.h"

/**
 * pfm_fast_usable() - tell whether the calling thread can read with RDPMC now
 * @fast: the handle
 *
 * Return: the page's sequence number if it can, and otherwise 0.
 */
static inline uint32_t pfm_fast_usable(const struct pfm_fast *fast)
{
	return fast->reader[1] == __pfm_fast_thread() ? __pfm_fast_seq(fast) :
							0;
}

#endif /* PERFMON_FAST_PRIVATE_H */
