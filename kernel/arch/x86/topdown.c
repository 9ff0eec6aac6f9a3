// SPDX-License-Identifier: GPL-2.0-only
/*
 * Top-down: SDM, "Performance Metrics". Fixed counter 3 counts the pipeline's
 * slots, and each byte of PERF_METRICS says which fraction of them went one
 * way.
 *
 * A fraction is of all slots since both registers were zero. So the unit takes
 * the counter over, and starts each run from zero. A stop multiplies the
 * fractions out, into counters that have no hardware of their own.
 */
#include <linux/math64.h>

#include "cores.h"
#include "intel.h"
#include "msr.h"
#include "units.h"

#define PMC_ENABLE 33
#define PMD_FIRST  23

#define CAPABILITY_METRICS BIT_ULL(15)
#define RDPMC_METRICS	   BIT(29)

#define METRICS_PER_LEVEL 4
#define WHOLE		  U8_MAX

/* The processor's own accumulators would overflow after some minutes. */
#define POLL_MS 1000

static const u8 levels[NR_CORES] __initconst = {
	[CORE_ICE_LAKE] = 1,
	[CORE_GOLDEN_COVE] = 2,
	[CORE_REDWOOD_COVE] = 2,
	[CORE_LION_COVE] = 2,
};

static const char *const names[] __initconst = {
	"TD_RETIRING",	"TD_BAD_SPEC",	    "TD_FE_BOUND",  "TD_BE_BOUND",
	"TD_HEAVY_OPS", "TD_BR_MISPREDICT", "TD_FETCH_LAT", "TD_MEM_BOUND",
};

/* These are the counter of the slots, and those of the metrics. */
static unsigned int slots __ro_after_init;
static unsigned long metrics __ro_after_init;

static bool topdown_prepare(struct pfm_program *program)
{
	if (!program->pmcs[PMC_ENABLE] || !(program->counters & BIT(slots)))
		return false;
	program->counters &= ~BIT(slots);
	program->unit_counters |= BIT(slots) | metrics;
	program->silent |= BIT(slots) | metrics;
	program->enable |= GLOBAL_METRICS;
	return true;
}

/* The manual asks for this order. */
static void zero_registers(void)
{
	pfm_arch_write(&pfm_pmu.counters[slots], 0);
	native_wrmsrq(MSR_PERF_METRICS, 0);
}

static void topdown_start(struct pfm_run *run)
{
	zero_registers();
}

/* The next task could read the fractions with RDPMC, so they must not stay. */
static void topdown_stop(struct pfm_run *run)
{
	u64 total = pfm_arch_read(&pfm_pmu.counters[slots]);
	u64 fractions = pfm_x86_rdpmc(RDPMC_METRICS);
	unsigned int i;

	zero_registers();
	run->counters[slots].events = total;
	pfm_for_each_bit(i, metrics) {
		run->counters[i].events =
			DIV_ROUND_CLOSEST_ULL(total * (u8)fractions, WHOLE);
		fractions >>= BITS_PER_BYTE;
	}
}

static const struct pfm_unit topdown_unit __initconst = {
	.name = "top-down metrics register",
	.scope = PFM_SCOPE_CPU,
	.poll_ms = POLL_MS,
	.prepare = topdown_prepare,
	.start = topdown_start,
	.stop = topdown_stop,
};

static void __init add_metric(unsigned int n)
{
	const struct pfm_counter counter = { .pmd = PMD_FIRST + n };
	struct pfm_reg reg = { .role = PFM_ROLE_TOPDOWN_COUNTER,
			       .addr = MSR_PERF_METRICS,
			       .width = 64,
			       .kinds = BIT(PFM_KIND_BIG) };

	strscpy(reg.name, names[n], sizeof(reg.name));
	metrics |= BIT(pfm_pmu.nr_counters);
	pfm_pmu_add_counter(&reg, &counter);
}

/* A hybrid's capabilities have only what its small cores can do too. */
static bool __init answers(void)
{
	return pfm_pmu.kinds[PFM_KIND_BIG].counters & BIT(slots) &&
	       (pfm_is_hybrid() ||
		pfm_intel_capabilities() & CAPABILITY_METRICS) &&
	       pfm_x86_msr_works_on(PFM_KIND_BIG, MSR_PERF_METRICS, 0);
}

const struct pfm_unit *__init pfm_topdown_detect(void)
{
	static const struct pfm_reg enable __initconst = {
		.name = "PERF_METRICS_EN",
		.role = PFM_ROLE_TOPDOWN_ENABLE,
		.addr = MSR_CORE_PERF_GLOBAL_CTRL,
		.kinds = BIT(PFM_KIND_BIG),
		.strict = true,
		.reserved = ~BIT_ULL(0),
	};
	enum pfm_core core = pfm_cores[PFM_KIND_BIG];

	slots = pfm_counter_of(PMD_FIXED + FIXED_SLOTS);
	if (pfm_intel_has_units() && core == CORE_UNKNOWN)
		pfm_pmu_miss_pmc(PMC_ENABLE, enable.role, WHY_UNKNOWN_CORE);
	if (!levels[core])
		return NULL;
	if (!answers()) {
		pfm_pmu_miss_pmc(PMC_ENABLE, enable.role, WHY_NO_ANSWER);
		return NULL;
	}

	pfm_pmu_add_pmc(PMC_ENABLE, &enable);
	for (unsigned int n = 0; n < levels[core] * METRICS_PER_LEVEL; n++)
		add_metric(n);
	pfm_x86.enable_bits |= GLOBAL_METRICS;
	return &topdown_unit;
}
