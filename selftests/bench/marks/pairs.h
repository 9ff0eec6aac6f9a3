/* SPDX-License-Identifier: MIT */
/* The cost of a begin and an end, in a library that has named regions. */
#ifndef PAIRS_H
#define PAIRS_H

#include <stdbool.h>
#include <stdint.h>

#define MANY_NAMES 1000

/* A function of this type begins the region @name, and ends it. */
typedef void pair_t(const char *name);

/* These are instructions for one pair, over all the names. */
struct pair_cost {
	int64_t mean;
	int64_t worst;
};

/* The names are @prefix and a number. Each name's cost is its median. */
struct pair_cost measure_pairs(pair_t *pair, const char *prefix, int nr_names);

#endif /* PAIRS_H */
