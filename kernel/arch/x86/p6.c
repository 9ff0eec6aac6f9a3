// SPDX-License-Identifier: GPL-2.0-only
/*
 * Pentium Pro to Pentium M: SDM, "Performance Monitoring (P6 Family Processor)".
 * The enable bit of select 0 gates both counters.
 */
#include <asm/cpu_device_id.h>

#include "x86.h"

#define MODEL_PENTIUM_PRO 1

static const char p6[] = "Intel P6 processor Family";
static const char pentium_m[] = "Intel Pentium M";

static const struct x86_cpu_id models[] __initconst = {
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, MODEL_PENTIUM_PRO, p6),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 3, p6),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 5, p6),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 6, p6),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 7, p6),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 8, p6),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 10, p6),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 11, p6),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 9, pentium_m),
	X86_MATCH_VENDOR_FAM_MODEL(INTEL, 6, 13, pentium_m),
	{}
};

static const struct pfm_x86_general counters __initconst = {
	.nr = 2,
	.width = 40,
	.select_name = "PERFEVTSEL",
	.counter_name = "PERFCTR",
	.select_msr = MSR_P6_EVNTSEL0,
	.counter_msr = MSR_P6_PERFCTR0,
	.stride = 1,
	.select_bits = SELECT_COMMON,
};

/* program->enable is select 0. One who writes only select 1 wants it to run. */
static void prepare(struct pfm_program *program)
{
	/* Core Duo does have the bit in select 1, and needs both. */
	u64 implied = pfm_pmu.pmcs[1].reserved & SELECT_ENABLE;

	program->enable = program->written & BIT(0) ? program->pmcs[0] :
						      SELECT_ENABLE;
	program->counters = 0;
	program->silent = 0;
	if (!(program->enable & SELECT_ENABLE))
		return;

	for (unsigned int n = 0; n < 2; n++) {
		if (!pfm_x86_select_runs(program->pmcs[n] | implied))
			continue;
		program->counters |= BIT(n);
		if (!(program->pmcs[n] & SELECT_INTERRUPT))
			program->silent |= BIT(n);
	}
}

/* Even if it is unused, or the last owner's event would run. */
static unsigned long load(const struct pfm_program *program)
{
	pfm_x86_write_pmc(1, program->counters & BIT(1) ? program->pmcs[1] : 0);
	return 0;
}

static void start(const struct pfm_program *program)
{
	pfm_x86_write_pmc(0, program->enable);
}

static void stop(const struct pfm_program *program)
{
	pfm_x86_write_pmc(0, program->enable & ~SELECT_ENABLE);
}

void __init pfm_p6_use_single_enable(void)
{
	pfm_pmu.start = start;
	pfm_pmu.stop = stop;
	pfm_pmu.load = load;
	pfm_pmu.prepare = prepare;
}

bool __init pfm_p6_detect(void)
{
	const struct x86_cpu_id *model = x86_match_cpu(models);

	if (!model)
		return false;

	pfm_pmu.name = (const char *)model->driver_data;
	pfm_x86_add_general(&counters);
	pfm_pmu.pmcs[1].reserved |= SELECT_ENABLE;
	pfm_p6_use_single_enable();
	/* Pentium Pro erratum 26: setting CR4.PCE can crash the machine. */
	pfm_x86.rdpmc_unsafe = model->model == MODEL_PENTIUM_PRO &&
			       boot_cpu_data.x86_stepping < 9;
	return true;
}
