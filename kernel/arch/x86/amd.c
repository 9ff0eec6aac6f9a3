// SPDX-License-Identifier: GPL-2.0-only
/* AMD, from the K7 to Zen: APM, "Performance Monitoring Counters". */
#include <asm/cpufeature.h>

#include "amd.h"
#include "amd_pair.h"
#include "general.h"
#include "nmi.h"
#include "processors.h"

#define EBX_COUNTERS GENMASK(3, 0)

#define MAX_COUNTERS 6

static const struct pfm_x86_general four_counters __initconst = {
	.nr = 4,
	.width = 48,
	.select_name = "PERFSEL",
	.counter_name = "PERFCTR",
	.select_msr = MSR_K7_EVNTSEL0,
	.counter_msr = MSR_K7_PERFCTR0,
	.write_msr = MSR_K7_PERFCTR0,
	.stride = 1,
	.select_bits = SELECT_COMMON,
};

static const struct pfm_x86_general six_counters __initconst = {
	.nr = MAX_COUNTERS,
	.width = 48,
	.select_name = "PERF_CTL",
	.counter_name = "PERF_CTR",
	.select_msr = MSR_F15H_PERF_CTL,
	.counter_msr = MSR_F15H_PERF_CTR,
	.write_msr = MSR_F15H_PERF_CTR,
	.stride = 2,
	.select_bits = SELECT_COMMON,
};

static const struct pfm_x86_global perfmon_v2 __initconst = {
	.control = MSR_AMD64_PERF_CNTR_GLOBAL_CTL,
	.status = MSR_AMD64_PERF_CNTR_GLOBAL_STATUS,
	.clear = MSR_AMD64_PERF_CNTR_GLOBAL_STATUS_CLR,
};

static const char *amd_privileged(unsigned int pmc, u64 value)
{
	if (pfm_amd_is_northbridge(value))
		return "a northbridge event";
	return pfm_x86_privileged(pmc, value);
}

static void amd_prepare(struct pfm_program *program)
{
	unsigned int n;

	pfm_x86_prepare(program);
	program->guest_aware = 0;
	program->paired = 0;
	pfm_for_each_bit(n, program->counters) {
		if (program->pmcs[n] & (SELECT_GUEST | SELECT_HOST))
			program->guest_aware = program->counters;
		if (pfm_amd_needs_pair(program->pmcs[n]))
			pfm_amd_add_pair(program, n);
	}
}

/* An event must say by itself what select_for_now() would make of it. */
static u64 amd_event_of(const struct pfm_program *program, unsigned int counter)
{
	u64 select = program->pmcs[counter];

	if (program->guest_aware && !(select & SELECT_GUEST))
		select |= SELECT_HOST;
	return select;
}

/* Pairs aside, only Bulldozer and the rest of family 0x15 restrict any event. */
static unsigned long amd_unconstrained(u64 event)
{
	if (pfm_amd_needs_pair(event))
		return pfm_amd_pair_counters();
	return boot_cpu_data.x86 == FAMILY_BULLDOZER ? 0 : pfm_x86.general;
}

static void amd_add_event(struct pfm_program *program, unsigned int counter,
			  u64 event)
{
	pfm_x86_add_event(program, counter, event);
	if (event & (SELECT_GUEST | SELECT_HOST))
		program->guest_aware |= BIT(counter);
	if (pfm_amd_needs_pair(event))
		pfm_amd_add_pair(program, counter);
}

/*
 * While SVM is off, a select that has the host's bit counts nothing. SVM is
 * sure to be on only while a task runs a guest, and at other times that bit is
 * not needed. A select with neither bit would count the guest as well, which
 * only those are to do that ask for it.
 */
static u64 select_for_now(u64 select)
{
	if (__this_cpu_read(pfm_x86_cpu.runs_guest))
		return select & SELECT_GUEST ? select : select | SELECT_HOST;
	return select & SELECT_HOST ? select & ~(SELECT_GUEST | SELECT_HOST) :
				      select;
}

/* This has room for a program with selects from select_for_now(). */
struct adapted {
	struct pfm_program program;
	u64 selects[MAX_COUNTERS];
};

static const struct pfm_program *adapt(const struct pfm_program *program,
				       struct adapted *room)
{
	unsigned int n;

	if (likely(!program->guest_aware))
		return program;
	room->program = *program;
	room->program.pmcs = room->selects;
	pfm_for_each_bit(n, program->counters)
		room->selects[n] = program->guest_aware & BIT(n) ?
					   select_for_now(program->pmcs[n]) :
					   program->pmcs[n];
	return &room->program;
}

/* The other selects are written by the start. */
static unsigned long amd_load(const struct pfm_program *program)
{
	if (unlikely(!pfm_amd_has_pairs_of(program)))
		pfm_amd_load_pairs(program->paired);
	return 0;
}

static void amd_start(const struct pfm_program *program)
{
	struct adapted room __uninitialized;

	pfm_x86_start_each(adapt(program, &room));
}

static noinline unsigned long load_unusual(const struct pfm_program *program)
{
	struct adapted room __uninitialized;

	pfm_amd_load_pairs(program->paired);
	return pfm_x86_load_global(adapt(program, &room));
}

static unsigned long perfmon_v2_load(const struct pfm_program *program)
{
	if (unlikely(program->guest_aware || !pfm_amd_has_pairs_of(program)))
		return load_unusual(program);
	return pfm_x86_load_global(program);
}

static const struct pfm_pmu_ops amd_ops __initconst = {
	.unsupported = pfm_amd_pair_unsupported,
	.privileged = amd_privileged,
	.prepare = amd_prepare,
	.event_of = amd_event_of,
	.unconstrained = amd_unconstrained,
	.add_event = amd_add_event,
	.load = amd_load,
	.start = amd_start,
	.stop = pfm_x86_stop_each,
	.acknowledge = pfm_x86_unmask_nmi,
};

static const struct pfm_pmu_ops perfmon_v2_ops __initconst = {
	.unsupported = pfm_amd_pair_unsupported,
	.privileged = amd_privileged,
	.prepare = amd_prepare,
	.event_of = amd_event_of,
	.unconstrained = amd_unconstrained,
	.add_event = amd_add_event,
	.load = perfmon_v2_load,
	.start = pfm_x86_start_global,
	.stop = pfm_x86_stop_global,
	.acknowledge = pfm_x86_acknowledge_global,
};

const struct pfm_pmu_ops *__init pfm_amd_detect(void)
{
	const struct cpuinfo_x86 *c = &boot_cpu_data;
	bool six = boot_cpu_has(X86_FEATURE_PERFCTR_CORE);
	bool v2 = six && boot_cpu_has(X86_FEATURE_PERFMON_V2);
	struct pfm_x86_general general = six ? six_counters : four_counters;

	if (!pfm_is_amd() || c->x86 < FAMILY_K7)
		return NULL;

	if (c->x86 >= FAMILY_K10)
		general.select_bits |= SELECT_CODE_HIGH | SELECT_GUEST |
				       SELECT_HOST;
	if (v2)
		general.nr =
			min_t(u32, general.nr,
			      FIELD_GET(EBX_COUNTERS, cpuid_ebx(LEAF_PERFMON)));
	if (!general.nr)
		return NULL;

	pfm_pmu.name = "AMD64";
	pfm_x86_add_general(&general);
	if (!v2)
		return &amd_ops;
	pfm_x86.global = perfmon_v2;
	return &perfmon_v2_ops;
}
