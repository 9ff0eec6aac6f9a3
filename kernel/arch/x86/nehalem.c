// SPDX-License-Identifier: GPL-2.0-only
/* Nehalem and Westmere have an architectural PMU, and one serious erratum. */
#include "cores.h"
#include "general.h"
#include "intel.h"
#include "intel_events.h"
#include "msr.h"
#include "processors.h"

#define NR_GENERAL  4
#define ALL_GENERAL GENMASK(NR_GENERAL - 1, 0)

/*
 * Errata AAK100, AAP53 and BD53: a general counter that is given a new event
 * may count cycles instead, or nothing. Intel's workaround is to run these four
 * events for a moment beforehand. PEBS must be off for that, and it always is
 * while the counters are stopped.
 */
static const u8 magic_codes[NR_GENERAL] = { 0xb5, 0xd2, 0xb1, 0xb1 };

static void select_magic(unsigned int n, u8 code)
{
	pfm_x86_write_pmc(n, code | SELECT_RINGS | SELECT_ENABLE);
	native_wrmsrq(MSR_IA32_PERFCTR0 + n, 0);
}

static void run_for_a_moment(unsigned long counters)
{
	pfm_x86_enable(counters);
	pfm_x86_enable(0);
}

/*
 * The events may run side by side, or one after another on the same counter.
 * The second way is slower, but can leave a counter to firmware.
 */
static void apply_workaround(unsigned long counters)
{
	unsigned int n;

	__this_cpu_or(pfm_x86_cpu.selected, counters);
	if (counters == ALL_GENERAL) {
		for (n = 0; n < NR_GENERAL; n++)
			select_magic(n, magic_codes[n]);
		run_for_a_moment(counters);
		return;
	}
	for (unsigned int i = 0; i < NR_GENERAL; i++) {
		pfm_for_each_bit(n, counters)
			select_magic(n, magic_codes[i]);
		run_for_a_moment(counters);
	}
}

static bool has_new_event(const struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_bit(n, (unsigned long)program->enable & ALL_GENERAL)
		if ((program->pmcs[n] ^ __this_cpu_read(pfm_x86_shadow[n])) &
		    SELECT_EVENT)
			return true;
	return false;
}

static unsigned long nehalem_load(const struct pfm_program *program)
{
	unsigned long clobbered = 0;

	if (has_new_event(program)) {
		clobbered = ALL_GENERAL & ~__this_cpu_read(pfm_x86_cpu.spared);
		apply_workaround(clobbered);
	}
	pfm_intel_load(program);
	return clobbered;
}

static const struct pfm_pmu_ops nehalem_ops __initconst = {
	.privileged = pfm_intel_privileged,
	.prepare = pfm_intel_prepare,
	.event_of = pfm_intel_event_of,
	.unconstrained = pfm_intel_unconstrained,
	.add_event = pfm_intel_add_event,
	.load = nehalem_load,
	.start = pfm_x86_start_global,
	.stop = pfm_x86_stop_global,
	.acknowledge = pfm_x86_acknowledge_global,
};

const struct pfm_pmu_ops *__init pfm_nehalem_detect(void)
{
	enum pfm_core core = pfm_intel_design(0);
	const struct pfm_pmu_ops *architectural;

	if (core != CORE_NEHALEM && core != CORE_WESTMERE)
		return NULL;
	architectural = pfm_intel_detect();
	/* A hypervisor may put any PMU, or none, behind this model number. */
	if (pfm_x86.general != ALL_GENERAL || !pfm_x86.global.control)
		return architectural;

	pfm_pmu.name = core == CORE_WESTMERE ? "Intel Westmere" :
					       "Intel Nehalem";
	return &nehalem_ops;
}
