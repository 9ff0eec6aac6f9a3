// SPDX-License-Identifier: MIT
/* Every call of meter.h links, and without the module a program runs on. */
#include <stddef.h>

#include <perfmon/meter.h>

int main(void)
{
	struct pfm_mark_figures figures;
	unsigned int count = 1;
	pfarg_pmr_t pmd;

	pfm_mark_begin("a");
	(pfm_mark_begin)("b");
	(pfm_mark_end)("b");
	pfm_mark_end("a");
	pfm_mark_reset(NULL);
	return !pfm_mark_read("a", pfm_mark_event(0), 0, &figures) ||
	       !pfm_mark_report() ||
	       pfm_meter_open("cycles", 0, &pmd, &count) >= 0 ||
	       !*pfm_meter_reason() || !pfm_reason();
}
