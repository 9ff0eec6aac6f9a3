// SPDX-License-Identifier: MIT
/*
 * A KVM guest survives its exits while another processor restores its FPU. In
 * stock QEMU 7.2 that can undo the first processor's switch of nested paging,
 * and the guest or its host then hangs or resets.
 */
#include <cpuid.h>
#include <immintrin.h>
#include <pthread.h>
#include <stdatomic.h>

#include "kselftest_harness.h"
#include "machine.h"

#define EXITS 10000

static void *restore_fpu(void *done)
{
	_Alignas(16) char state[512];

	_fxsave(state);
	while (!*(atomic_bool *)done)
		_fxrstor(state);
	return NULL;
}

TEST(exits_beside_fpu_restores)
{
	unsigned int last_leaf = __get_cpuid_max(0, NULL);

	/* Either of our processors may be on the host's first. */
	for (int cpu = 0; cpu < 2; cpu++) {
		atomic_bool done = false;
		pthread_t other;

		pin(!cpu);
		ASSERT_EQ(0, pthread_create(&other, NULL, restore_fpu, &done));
		pin(cpu);
		/* KVM answers CPUID. */
		for (int i = 0; i < EXITS; i++)
			ASSERT_EQ(last_leaf, __get_cpuid_max(0, NULL));
		done = true;
		ASSERT_EQ(0, pthread_join(other, NULL));
	}
}

TEST_HARNESS_MAIN
