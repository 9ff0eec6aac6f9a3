// SPDX-License-Identifier: MIT
#include <stdio.h>

#include "../bench.h"
#include "pairs.h"

#define PAIR_ROUNDS 11

static char names[MANY_NAMES][64];

static void nothing(const char *name __attribute__((unused)))
{
}

static __attribute__((noipa)) int64_t cost_of(pair_t *pair, const char *name)
{
	struct cost costs[PAIR_ROUNDS];

	for (int i = 0; i < PAIR_ROUNDS; i++) {
		struct cost start = ruler();

		pair(name);
		costs[i] = cost_above(ruler(), start);
	}
	return median_of(costs, PAIR_ROUNDS).work;
}

struct pair_cost measure_pairs(pair_t *pair, const char *prefix, int nr_names)
{
	int64_t overhead = cost_of(nothing, NULL), sum = 0, worst = 0;

	for (int i = 0; i < nr_names; i++) {
		snprintf(names[i], sizeof(names[i]), "%s%d", prefix, i);
		pair(names[i]);
	}
	for (int i = 0; i < nr_names; i++) {
		int64_t cost = cost_of(pair, names[i]) - overhead;

		sum += cost;
		worst = cost > worst ? cost : worst;
	}
	return (struct pair_cost){ sum / nr_names, worst };
}
