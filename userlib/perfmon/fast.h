/* SPDX-License-Identifier: MIT */
/* What regions share with the fast read. */
#ifndef PERFMON_FAST_PRIVATE_H
#define PERFMON_FAST_PRIVATE_H

#include <perfmon/perfmon_fast.h>

#include "call.h"

#pragma GCC visibility push(hidden)

int pfm_fast_ioctl(const struct pfm_fast *fast, uint64_t *values,
		   unsigned int count);

#pragma GCC visibility pop

#endif /* PERFMON_FAST_PRIVATE_H */
