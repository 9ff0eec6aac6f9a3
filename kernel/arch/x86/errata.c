// SPDX-License-Identifier: GPL-2.0-only
/*
 * The errata from Sandy Bridge on. We have no workaround for any of them that
 * keeps counts exact and leaves programs alone, so users are kept from each.
 */
#include <linux/topology.h>
#include <asm/cpufeature.h>

#include "errata.h"
#include "models.h"
#include "x86.h"

/*
 * Errata HSD11 and BDM11: the event for retired instructions needs a period of
 * 128 or more. Erratum BDM55: on Broadwell, that must also be a multiple of 64.
 */
#define COARSE_EVENT	      0x01c0
#define COARSE_MIN_PERIOD     128
#define HASWELL_PERIOD_STEP   1
#define BROADWELL_PERIOD_STEP 64

static const struct x86_cpu_id coarse_periods[] __initconst = {
	MATCH_INTEL(MODEL_HASWELL, HASWELL_PERIOD_STEP),
	MATCH_INTEL(MODEL_HASWELL_X, HASWELL_PERIOD_STEP),
	MATCH_INTEL(MODEL_HASWELL_L, HASWELL_PERIOD_STEP),
	MATCH_INTEL(MODEL_HASWELL_G, HASWELL_PERIOD_STEP),
	MATCH_INTEL(MODEL_BROADWELL, BROADWELL_PERIOD_STEP),
	MATCH_INTEL(MODEL_BROADWELL_G, BROADWELL_PERIOD_STEP),
	MATCH_INTEL(MODEL_BROADWELL_X, BROADWELL_PERIOD_STEP),
	MATCH_INTEL(MODEL_BROADWELL_D, BROADWELL_PERIOD_STEP),
	{}
};

/*
 * Errata BJ122, BV98 and HSD29: with two threads in a core, an event with one
 * of these codes is added to the other thread's counter of the same number.
 * perf keeps that counter empty, by moving events about. We cannot, because our
 * users choose their counters. So we refuse the events, as perf once did.
 */
#define FIRST_LEAKING_CODE 0xd0
#define LAST_LEAKING_CODE  0xd3

static const struct x86_cpu_id leaking_models[] __initconst = {
	MATCH_INTEL(MODEL_SANDY_BRIDGE, 0),
	MATCH_INTEL(MODEL_SANDY_BRIDGE_X, 0),
	MATCH_INTEL(MODEL_IVY_BRIDGE, 0),
	MATCH_INTEL(MODEL_IVY_BRIDGE_X, 0),
	MATCH_INTEL(MODEL_HASWELL, 0),
	MATCH_INTEL(MODEL_HASWELL_X, 0),
	MATCH_INTEL(MODEL_HASWELL_L, 0),
	MATCH_INTEL(MODEL_HASWELL_G, 0),
	{}
};

static bool events_leak __ro_after_init;

/*
 * From Skylake to Coffee Lake, some microcode needs this counter for TSX. It
 * counts rightly only while every transaction on the CPU is made to abort,
 * which would change what other programs do. Later microcode aborts them all
 * anyway: Intel, "Performance Monitoring Impact of Intel TSX Memory Ordering
 * Issue".
 */
#define TSX_COUNTER 3

/* Call this once the general counters have been described. */
void __init pfm_intel_find_errata(void)
{
	const struct x86_cpu_id *coarse = x86_match_cpu(coarse_periods);

	if (coarse) {
		pfm_pmu.min_period = COARSE_MIN_PERIOD;
		pfm_pmu.period_step = coarse->driver_data;
	}
	events_leak = x86_match_cpu(leaking_models);
	if (boot_cpu_has(X86_FEATURE_TSX_FORCE_ABORT) &&
	    !boot_cpu_has(X86_FEATURE_RTM_ALWAYS_ABORT)) {
		pfm_pmu.faulty_counters = pfm_x86.general & BIT(TSX_COUNTER);
		pfm_pmu.fault = "this microcode needs it for TSX";
	}
}

/*
 * Return the period that is nearest to @period among those that a unit may load
 * into counter @n. The core rounds those of all events.
 */
u64 pfm_intel_safe_period(const struct pfm_program *program, unsigned int n,
			  u64 period)
{
	if (pfm_pmu.min_period != COARSE_MIN_PERIOD ||
	    !(pfm_x86.general & BIT(n)) ||
	    (program->pmcs[n] & SELECT_EVENT) != COARSE_EVENT)
		return period;
	return round_up(max_t(u64, period, COARSE_MIN_PERIOD),
			pfm_pmu.period_step);
}

static bool any_core_has_two_threads(void)
{
	unsigned int cpu;

	for_each_online_cpu(cpu)
		if (cpumask_weight(topology_sibling_cpumask(cpu)) > 1)
			return true;
	return false;
}

/* Say why a running select with this value would miscount, or return NULL. */
const char *pfm_intel_event_erratum(u64 select)
{
	u8 code = FIELD_GET(SELECT_CODE, select);

	if (!events_leak || code < FIRST_LEAKING_CODE ||
	    code > LAST_LEAKING_CODE || !any_core_has_two_threads())
		return NULL;
	return "with SMT, an erratum (HSD29) makes events 0xd0 to 0xd3 count on the wrong thread: write \"off\" to /sys/devices/system/cpu/smt/control";
}
