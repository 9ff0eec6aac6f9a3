// SPDX-License-Identifier: GPL-2.0-only
/*
 * Joins Nehalem's units to the core's hooks, and to its counters' operations.
 */
#include "units.h"

static void prepare(struct pfm_program *program)
{
	pfm_intel_prepare(program);
	pfm_offcore_bar_counters(program);
	if (!(program->written & pfm_pmu.unit_pmcs))
		return;

	program->units = 0;
	program->unit_counters = 0;
	pfm_offcore_prepare(program);
	pfm_pebs_prepare(program);
	pfm_lbr_prepare(program);
	pfm_uncore_prepare(program);
}

static const char *privileged(unsigned int pmc, u64 value)
{
	if (pmc <= PMC_FIXED)
		return pfm_intel_privileged(pmc, value);
	if (pmc == PMC_LBR)
		return pfm_lbr_privileged(value);
	return BIT(pmc) & UNIT_UNCORE ? "the uncore" : NULL;
}

static const char *unsupported(unsigned int pmc, u64 value, u32 flags)
{
	if (pmc <= PMC_FIXED)
		return NULL;
	return pfm_pebs_unsupported(pmc, value) ?:
		       pfm_uncore_unsupported(pmc, value, flags);
}

void __init pfm_units_detect(void)
{
	bool westmere = pfm_x86.uarch == UARCH_WESTMERE;
	bool uncore = boot_cpu_data.x86_model != MODEL_NEHALEM_EX &&
		      boot_cpu_data.x86_model != MODEL_WESTMERE_EX;

	if (pfm_x86.uarch == UARCH_OTHER)
		return;
	preempt_disable();
	pfm_lbr_detect();
	pfm_pebs_detect();
	pfm_offcore_detect(westmere);
	if (uncore)
		pfm_uncore_detect();
	preempt_enable();

	pfm_pmu.unit_pmcs = pfm_pmu.avail_pmcs & ~pfm_x86.controls;
	pfm_pmu.ops.prepare = prepare;
	pfm_pmu.ops.privileged = privileged;
	pfm_pmu.ops.unsupported = unsupported;
}

int pfm_arch_admit(struct pfm_file *f)
{
	const struct pfm_context *ctx = f->ctx;

	for (unsigned int i = 0; i < ctx->nr_sets; i++)
		if (pfm_pebs_check(f, &ctx->sets[i]->program))
			return -EPERM;
	return pfm_shares_claim(f);
}

int pfm_arch_readmit(struct pfm_file *f, const struct pfm_program *extra)
{
	if (extra && pfm_pebs_check(f, extra))
		return -EPERM;
	return pfm_is_loaded(f->ctx) ? pfm_shares_change(f, extra) : 0;
}

void pfm_arch_dismiss(struct pfm_context *ctx)
{
	pfm_shares_drop(ctx);
}

void pfm_arch_start_units(struct pfm_cpu *cpu)
{
	unsigned long units = cpu->set->program.units;

	if (units & UNIT_OFFCORE)
		pfm_offcore_start(&cpu->set->program);
	if (units & UNIT_UNCORE)
		pfm_uncore_start(cpu);
	if (units & UNIT_PEBS)
		pfm_pebs_start(cpu);
	if (units & UNIT_LBR)
		pfm_lbr_start(cpu);
}

void pfm_arch_stop_units(struct pfm_cpu *cpu)
{
	unsigned long units = cpu->set->program.units;

	if (units & UNIT_LBR)
		pfm_lbr_stop(cpu);
	if (units & UNIT_PEBS)
		pfm_pebs_stop(cpu);
	if (units & UNIT_UNCORE)
		pfm_uncore_stop(cpu);
}

/* The uncore runs on if it can, or it would miss the other CPUs' events. */
bool pfm_arch_collect_units(struct pfm_cpu *cpu)
{
	unsigned long units = cpu->set->program.units;

	if (units & (UNIT_LBR | UNIT_PEBS))
		return false;
	return !(units & UNIT_UNCORE) || pfm_uncore_collect(cpu);
}
