// SPDX-License-Identifier: GPL-2.0-only
/* Intel from Core Duo on: SDM, "Architectural Performance Monitoring". */
#include <asm/cpufeature.h>

#include "cores.h"
#include "errata.h"
#include "general.h"
#include "intel.h"
#include "intel_events.h"
#include "intel_shape.h"
#include "models.h"
#include "msr.h"
#include "nmi.h"
#include "p6.h"
#include "processors.h"

#define SELECT_OPTIONAL (SELECT_ANY | SELECT_EQUAL | SELECT_UMASK2)

#define RDPMC_FIXED BIT(30)

#define CAPABILITY_FULL_WIDTH BIT_ULL(13)

/* Counters from these numbers on have only the addresses of version 6. */
#define FIRST_V6_GENERAL 8
#define FIRST_V6_FIXED	 4
#define V6_COUNTER(n)	 (0x1900 + 4 * (n))
#define V6_SELECT(n)	 (0x1901 + 4 * (n))
#define V6_FIXED(n)	 (0x1980 + 4 * (n))

static unsigned int nr_general __ro_after_init, nr_fixed __ro_after_init;

static const struct pfm_x86_global global_registers __initconst = {
	.control = MSR_CORE_PERF_GLOBAL_CTRL,
	.status = MSR_CORE_PERF_GLOBAL_STATUS,
	.clear = MSR_CORE_PERF_GLOBAL_OVF_CTRL,
};

/* Return the fixed control with @bits in every counter's field. */
static u64 each_fixed(u64 bits)
{
	return pfm_x86_fixed_fields(pfm_pmu.core_counters, bits);
}

void pfm_intel_prepare(struct pfm_program *program)
{
	u64 control;

	pfm_x86_prepare(program);
	if (!test_bit(PMC_FIXED, program->written))
		return;

	control = program->pmcs[PMC_FIXED];
	for (unsigned int n = 0; n < nr_fixed; n++, control >>= FIXED_BITS) {
		if (!(control & FIXED_RINGS))
			continue;
		program->enable |= GLOBAL_FIXED(n);
		program->counters |= BIT(nr_general + n);
		if (!(control & FIXED_INTERRUPT))
			program->silent |= BIT(nr_general + n);
	}
}

unsigned long pfm_intel_load(const struct pfm_program *program)
{
	pfm_x86_load_global(program);
	if (upper_32_bits(program->enable))
		pfm_x86_write_fixed(program->pmcs[PMC_FIXED]);
	return 0;
}

/* The fixed control is as privileged as a select with the same choices. */
const char *pfm_intel_privileged(unsigned int pmc, u64 value)
{
	u64 select = 0;

	if (pmc != PMC_FIXED)
		return pfm_x86_privileged(pmc, value);
	if (value & each_fixed(FIXED_KERNEL))
		select |= SELECT_KERNEL;
	if (value & each_fixed(FIXED_ANY))
		select |= SELECT_ANY;
	return pfm_x86_privileged(pmc, select);
}

/* Fixed counters, and the architectural events, are the same on every core. */
static bool intel_is_portable(unsigned int pmc, u64 value)
{
	return pmc == PMC_FIXED || !pfm_x86_select_runs(value) ||
	       pfm_intel_is_architectural(value);
}

static const char *intel_unsupported(unsigned int pmc, u64 value, u32 flags,
				     const struct pfm_program *program)
{
	if (pmc == PMC_FIXED || !pfm_x86_select_runs(value))
		return NULL;
	return pfm_intel_event_erratum(value);
}

static const struct pfm_pmu_ops version_1_ops __initconst = {
	.unsupported = intel_unsupported,
	.privileged = pfm_x86_privileged,
	.prepare = pfm_x86_prepare,
	.event_of = pfm_intel_event_of,
	.unconstrained = pfm_intel_unconstrained,
	.add_event = pfm_intel_add_event,
	.load = pfm_x86_load_each,
	.start = pfm_x86_start_each,
	.stop = pfm_x86_stop_each,
	.acknowledge = pfm_x86_unmask_nmi,
};

/* Version 2 added the fixed counters and the global registers. */
static const struct pfm_pmu_ops version_2_ops __initconst = {
	.unsupported = intel_unsupported,
	.privileged = pfm_intel_privileged,
	.is_portable = intel_is_portable,
	.prepare = pfm_intel_prepare,
	.event_of = pfm_intel_event_of,
	.unconstrained = pfm_intel_unconstrained,
	.add_event = pfm_intel_add_event,
	.load = pfm_intel_load,
	.start = pfm_x86_start_global,
	.stop = pfm_x86_stop_global,
	.acknowledge = pfm_x86_acknowledge_global,
};

/* Return IA32_PERF_CAPABILITIES, or 0 if the processor lacks it. */
u64 __init pfm_intel_capabilities(void)
{
	u64 capabilities;

	if (!boot_cpu_has(X86_FEATURE_PDCM) ||
	    rdmsrq_safe(MSR_IA32_PERF_CAPABILITIES, &capabilities))
		return 0;
	return capabilities;
}

/* Return the kinds of core that have general, or @fixed, counter @n. */
static u8 __init kinds_with(const struct pfm_shape *shapes, bool fixed,
			    unsigned int n)
{
	u8 kinds = 0;

	pfm_for_each_kind(kind)
		if ((fixed ? shapes[kind].fixed : shapes[kind].general) &
		    BIT(n))
			kinds |= BIT(kind);
	return kinds;
}

static void __init add_general(const struct pfm_shape *shapes,
			       unsigned int width)
{
	bool full_width = pfm_intel_capabilities() & CAPABILITY_FULL_WIDTH;
	struct pfm_x86_general one = {
		.nr = 1,
		.width = width,
		.select_name = "PERFEVTSEL",
		.counter_name = "PMC",
		.select_bits = SELECT_COMMON | SELECT_OPTIONAL,
	};

	pfm_for_each_kind(kind)
		one.absent_bits[kind] = SELECT_OPTIONAL &
					~shapes[kind].select_bits;
	for (; kinds_with(shapes, false, nr_general); nr_general++) {
		unsigned int n = nr_general;

		one.first = n;
		one.kinds = kinds_with(shapes, false, n);
		one.select_msr = MSR_P6_EVNTSEL0 + n;
		one.counter_msr = MSR_IA32_PERFCTR0 + n;
		one.write_msr = full_width ? MSR_IA32_PMC0 + n : 0;
		if (n >= FIRST_V6_GENERAL) {
			one.select_msr = V6_SELECT(n);
			one.counter_msr = V6_COUNTER(n);
			one.write_msr = V6_COUNTER(n);
		}
		pfm_x86_add_general(&one);
	}
}

static void __init add_fixed(const struct pfm_shape *shapes, unsigned int width)
{
	for (; kinds_with(shapes, true, nr_fixed); nr_fixed++) {
		unsigned int n = nr_fixed;
		struct pfm_reg counter = {
			.role = PFM_ROLE_FIXED_COUNTER,
			.addr = n < FIRST_V6_FIXED ?
					MSR_CORE_PERF_FIXED_CTR0 + n :
					V6_FIXED(n),
			.width = width,
			.kinds = kinds_with(shapes, true, n),
		};

		snprintf(counter.name, sizeof(counter.name), "FIXED_CTR%u", n);
		pfm_x86_add_counter(PMD_FIXED + n, &counter, RDPMC_FIXED | n,
				    counter.addr);
		pfm_x86.enable_bits |= GLOBAL_FIXED(n);
	}
}

static void __init add_fixed_control(unsigned int kind, bool any_thread)
{
	u64 choices = FIXED_RINGS | (any_thread ? FIXED_ANY : 0);
	const struct pfm_reg control = {
		.name = "FIXED_CTRL",
		.role = PFM_ROLE_FIXED_CONTROL,
		.addr = MSR_CORE_PERF_FIXED_CTR_CTRL,
		.kinds = BIT(kind),
		.dfl = each_fixed(FIXED_INTERRUPT),
		.reserved = ~pfm_x86_fixed_fields(pfm_pmu.kinds[kind].counters,
						  choices),
		.interrupt = each_fixed(FIXED_INTERRUPT),
	};

	pfm_pmu_add_pmc(PMC_FIXED, &control);
}

const struct pfm_pmu_ops *__init pfm_intel_detect(void)
{
	const struct pfm_shape s = pfm_intel_common_shape();
	struct pfm_shape shapes[PFM_MAX_KINDS] = {};

	if (!s.version || !s.general || s.width < 32)
		return NULL;

	pfm_pmu.name = "Intel architectural";
	/*
	 * From version 6 on, perf reaches the counters at new addresses. The
	 * kernel's reservations do not cover those.
	 */
	pfm_pmu.perf_intrudes = s.version >= 6 && PFM_PERF_KNOWS_VERSION_6;
	/* No unit works without the global control. */
	if (s.version > 1)
		pfm_intel_find_cores();
	pfm_for_each_kind(kind)
		shapes[kind] = pfm_intel_shape(kind);
	add_general(shapes, s.width);
	pfm_intel_find_errata();
	/*
	 * Erratum AE49: on Core Duo, select 0 enables both counters, as on P6.
	 */
	if (s.version == 1 && pfm_is_model(MODEL_CORE_DUO) && nr_general == 2) {
		pfm_x86.one_enable = true;
		return &pfm_p6_ops;
	}
	if (s.version == 1)
		return &version_1_ops;

	pfm_x86.global = global_registers;
	/*
	 * These are from SDM, "Freezing LBR and Performance Counters on PMI".
	 */
	pfm_x86.freeze_bits = DEBUGCTLMSR_FREEZE_PERFMON_ON_PMI |
			      DEBUGCTLMSR_FREEZE_IN_SMM;
	add_fixed(shapes, s.fixed_width);
	pfm_for_each_kind(kind)
		if (nr_fixed)
			add_fixed_control(kind, s.select_bits & SELECT_ANY);
	return &version_2_ops;
}
