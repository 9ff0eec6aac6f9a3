/* SPDX-License-Identifier: MIT */
/* Choosing the sizes of the rings, within the memory that we may lock. */
#ifndef RECORD_SIZES_H
#define RECORD_SIZES_H

#include "target/target.h"

/**
 * sizes_choose() - fill in the sizes of the rings
 * @ring: has its stack_size, and as its ring_size the argument of -m or 0
 * @target: the target
 *
 * It exits if -m leaves too little room for the stacks.
 */
void sizes_choose(struct pfm_ring_smpl_arg *ring, const struct target *target);

#endif /* RECORD_SIZES_H */
