// SPDX-License-Identifier: GPL-2.0-only
/* Intel from Core Duo on: SDM, "Architectural Performance Monitoring". */
#include <linux/smp.h>
#include <asm/cpufeature.h>

#include "errata.h"
#include "general.h"
#include "intel.h"
#include "intel_events.h"
#include "models.h"
#include "msr.h"
#include "nmi.h"
#include "p6.h"
#include "processors.h"

/* Any further counters have their MSRs at other addresses, and are not used. */
#define MAX_GENERAL 8
#define MAX_FIXED   4
#define MIN_FIXED   3

#define LEAF_PERFMON	0xa
#define EAX_VERSION	GENMASK(7, 0)
#define EAX_GENERAL	GENMASK(15, 8)
#define EAX_WIDTH	GENMASK(23, 16)
#define EDX_FIXED	GENMASK(4, 0)
#define EDX_FIXED_WIDTH GENMASK(12, 5)
#define EDX_NO_ANY	BIT(15)

#define RDPMC_FIXED BIT(30)

#define CAPABILITY_FULL_WIDTH BIT_ULL(13)

/* This is what CPUID says about the PMU. */
struct shape {
	unsigned int version;
	unsigned int nr_general, width;
	unsigned int nr_fixed, fixed_width;
	bool any_thread;
};

static unsigned int nr_general __ro_after_init, nr_fixed __ro_after_init;

static const struct pfm_x86_global global_registers __initconst = {
	.control = MSR_CORE_PERF_GLOBAL_CTRL,
	.status = MSR_CORE_PERF_GLOBAL_STATUS,
	.clear = MSR_CORE_PERF_GLOBAL_OVF_CTRL,
};

/*
 * Return a value for the fixed control that has @bits in every counter's field.
 */
static u64 each_fixed(u64 bits)
{
	u64 all = 0;

	for (unsigned int n = 0; n < nr_fixed; n++)
		all |= bits << (n * FIXED_BITS);
	return all;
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
	if (program->counters & ~pfm_x86.general)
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

/*
 * A thread on a hybrid processor moves between two kinds of core. Only the
 * codes of the architectural events mean the same on both.
 */
static bool can_follow_thread(u64 select)
{
	return !boot_cpu_has(X86_FEATURE_HYBRID_CPU) ||
	       pfm_intel_is_architectural(select);
}

static const char *intel_unsupported(unsigned int pmc, u64 value, u32 flags,
				     const struct pfm_program *program)
{
	if (pmc == PMC_FIXED || !pfm_x86_select_runs(value))
		return NULL;
	if (!(flags & PFM_FL_SYSTEM_WIDE) && !can_follow_thread(value))
		return "on a hybrid processor, only architectural events can follow a thread; count this one system-wide, on a CPU that has it";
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
	.prepare = pfm_intel_prepare,
	.event_of = pfm_intel_event_of,
	.unconstrained = pfm_intel_unconstrained,
	.add_event = pfm_intel_add_event,
	.load = pfm_intel_load,
	.start = pfm_x86_start_global,
	.stop = pfm_x86_stop_global,
	.acknowledge = pfm_x86_acknowledge_global,
};

/* Reduce the shape in @info to what the calling CPU has too. */
static void __init narrow_shape(void *info)
{
	u32 eax = cpuid_eax(LEAF_PERFMON), edx = cpuid_edx(LEAF_PERFMON);
	struct shape *s = info;

	s->version = min_t(u32, s->version, FIELD_GET(EAX_VERSION, eax));
	s->nr_general = min_t(u32, s->nr_general, FIELD_GET(EAX_GENERAL, eax));
	s->width = min_t(u32, s->width, FIELD_GET(EAX_WIDTH, eax));
	s->nr_fixed = min_t(u32, s->nr_fixed, FIELD_GET(EDX_FIXED, edx));
	s->fixed_width =
		min_t(u32, s->fixed_width, FIELD_GET(EDX_FIXED_WIDTH, edx));
	s->any_thread &= s->version >= 3 && !(edx & EDX_NO_ANY);
}

static bool __init is_model(unsigned int model)
{
	return boot_cpu_data.x86 == 6 && boot_cpu_data.x86_model == model;
}

/* The CPUs of a hybrid processor differ, so use only what all of them have. */
static struct shape __init common_shape(void)
{
	struct shape s = { UINT_MAX, MAX_GENERAL, 64, MAX_FIXED, 64, true };
	unsigned int cpu;

	for_each_online_cpu(cpu)
		smp_call_function_single(cpu, narrow_shape, &s, true);

	/*
	 * Early Core 2 and Atom processors have three fixed counters, but
	 * report fewer: SDM, "Architectural Performance Monitoring Version 2".
	 * Only a hypervisor can really have fewer before version 5.
	 */
	if (s.version < 5 && s.nr_fixed < MIN_FIXED &&
	    !boot_cpu_has(X86_FEATURE_HYPERVISOR)) {
		s.nr_fixed = MIN_FIXED;
		s.fixed_width = s.width;
	}
	if (s.version < 2 || s.fixed_width < 32)
		s.nr_fixed = 0;
	return s;
}

/* Return IA32_PERF_CAPABILITIES, or 0 if the processor lacks it. */
u64 __init pfm_intel_capabilities(void)
{
	u64 capabilities;

	if (!boot_cpu_has(X86_FEATURE_PDCM) ||
	    rdmsrq_safe(MSR_IA32_PERF_CAPABILITIES, &capabilities))
		return 0;
	return capabilities;
}

static void __init add_general(const struct shape *s)
{
	bool full_width = pfm_intel_capabilities() & CAPABILITY_FULL_WIDTH;
	const struct pfm_x86_general general = {
		.nr = s->nr_general,
		.width = s->width,
		.select_name = "PERFEVTSEL",
		.counter_name = "PMC",
		.select_msr = MSR_P6_EVNTSEL0,
		.counter_msr = MSR_IA32_PERFCTR0,
		.write_msr = full_width ? MSR_IA32_PMC0 : 0,
		.stride = 1,
		.select_bits = SELECT_COMMON | (s->any_thread ? SELECT_ANY : 0),
	};

	pfm_x86_add_general(&general);
}

static void __init add_fixed(const struct shape *s)
{
	u64 choices = FIXED_RINGS | (s->any_thread ? FIXED_ANY : 0);
	const struct pfm_reg control = {
		.name = "FIXED_CTRL",
		.role = PFM_ROLE_FIXED_CONTROL,
		.addr = MSR_CORE_PERF_FIXED_CTR_CTRL,
		.dfl = each_fixed(FIXED_INTERRUPT),
		.reserved = ~each_fixed(choices),
		.interrupt = each_fixed(FIXED_INTERRUPT),
	};

	pfm_pmu_add_pmc(PMC_FIXED, &control);
	for (unsigned int n = 0; n < nr_fixed; n++) {
		struct pfm_reg counter = {
			.role = PFM_ROLE_FIXED_COUNTER,
			.addr = MSR_CORE_PERF_FIXED_CTR0 + n,
			.width = s->fixed_width,
		};

		snprintf(counter.name, sizeof(counter.name), "FIXED_CTR%u", n);
		pfm_x86_add_counter(PMD_FIXED + n, &counter, RDPMC_FIXED | n,
				    counter.addr);
		pfm_x86.enable_bits |= GLOBAL_FIXED(n);
		pfm_x86.overflow_bits |= GLOBAL_FIXED(n);
	}
}

const struct pfm_pmu_ops *__init pfm_intel_detect(void)
{
	struct shape s;

	if (boot_cpu_data.x86_vendor != X86_VENDOR_INTEL ||
	    boot_cpu_data.cpuid_level < LEAF_PERFMON)
		return NULL;
	s = common_shape();
	if (!s.version || !s.nr_general || s.width < 32)
		return NULL;

	pfm_pmu.name = "Intel architectural";
	/*
	 * From version 6 on, perf reaches the counters at new addresses. The
	 * kernel's reservations do not cover those.
	 */
	pfm_pmu.perf_intrudes = s.version >= 6 && PFM_PERF_KNOWS_VERSION_6;
	nr_general = s.nr_general;
	nr_fixed = s.nr_fixed;
	add_general(&s);
	pfm_intel_find_errata();
	/*
	 * Erratum AE49: on Core Duo, select 0 enables both counters, as on P6.
	 */
	if (s.version == 1 && is_model(MODEL_CORE_DUO) && nr_general == 2) {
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
	if (nr_fixed)
		add_fixed(&s);
	return &version_2_ops;
}
