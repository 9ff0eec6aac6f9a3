// SPDX-License-Identifier: MIT
// A benchmark harness in C++: warm up, measure, and read the figures.
#include <cstdio>
#include <perfmon/meter.h>

static void kernel()
{
	pfm_mark_scope mark("kernel");

	asm volatile(".rept 200; nop; .endr");
}

int main()
{
	pfm_mark_figures figures;

	kernel();
	pfm_mark_reset("kernel");
	for (int i = 0; i < 100; i++)
		kernel();

	if (pfm_mark_read("kernel", "instructions", 0, &figures)) {
		std::fprintf(stderr, "%s\n", pfm_meter_reason());
		return 1;
	}
	std::printf("%ju calls of %ju to %ju instructions\n",
		    uintmax_t(figures.calls), uintmax_t(figures.min),
		    uintmax_t(figures.max));
}
