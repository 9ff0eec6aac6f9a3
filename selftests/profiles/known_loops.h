/* SPDX-License-Identifier: MIT */
/* The loops of known_loops.S, which says what each does with its arguments. */
#ifndef KNOWN_LOOPS_H
#define KNOWN_LOOPS_H

typedef void loop_t(unsigned long turns, void *first, void *second);

loop_t scan, mix, call_kernel, split;

/* These are the arguments of mix(). */
extern char leaf[], direct_jump[];

#endif /* KNOWN_LOOPS_H */
