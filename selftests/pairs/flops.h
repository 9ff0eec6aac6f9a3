/* SPDX-License-Identifier: MIT */
/* A workload whose floating-point operations are known from its source. */
#ifndef PAIRS_FLOPS_H
#define PAIRS_FLOPS_H

#include <selftest.h>

/* These are in each turn. The rest of a test must do no such arithmetic. */
enum {
	TURN_ADDS = 4,
	TURN_MULTIPLIES = 2,
	TURN_FLOPS = TURN_ADDS + TURN_MULTIPLIES,
};

workload_t flops;
extern const char flops_end[];

#endif /* PAIRS_FLOPS_H */
