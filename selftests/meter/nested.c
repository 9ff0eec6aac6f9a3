// SPDX-License-Identifier: MIT
/* In each OpenMP thread, a region of 200 instructions lies inside one of 50 more. */
#include <perfmon/meter.h>

int main(void)
{
#pragma omp parallel
	for (int i = 0; i < 1000; i++) {
		pfm_mark_begin("outer");
		asm volatile(".rept 50; nop; .endr");
		pfm_mark_begin("inner");
		asm volatile(".rept 200; nop; .endr");
		pfm_mark_end("inner");
		pfm_mark_end("outer");
	}
}
