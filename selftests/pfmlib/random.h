/* SPDX-License-Identifier: MIT */
/* Random choices that are the same in every run, and in both word sizes. */
#ifndef SELFTESTS_PFMLIB_RANDOM_H
#define SELFTESTS_PFMLIB_RANDOM_H

#include <stdbool.h>
#include <stdlib.h>

static inline unsigned int below(unsigned int n)
{
	static unsigned short seed[3] = { 2, 8, 2 };

	return (unsigned int)nrand48(seed) % n;
}

static inline bool one_in(unsigned int n)
{
	return !below(n);
}

#endif /* SELFTESTS_PFMLIB_RANDOM_H */
