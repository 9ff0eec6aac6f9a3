// SPDX-License-Identifier: GPL-2.0-only
/* Every CPU's state, as it is when the module loads. */
#include <linux/random.h>

#include "cpu/state.h"

DEFINE_PER_CPU(struct pfm_cpu, pfm_cpus);

void __init pfm_cpus_init(void)
{
	unsigned int n;

	for_each_possible_cpu(n) {
		struct pfm_cpu *cpu = per_cpu_ptr(&pfm_cpus, n);

		/* A new member has generation 0, which must match no CPU's. */
		cpu->generation = n + nr_cpu_ids;
		cpu->kind = PFM_MAX_KINDS;
		prandom_seed_state(&cpu->random, get_random_u64());
	}
}
