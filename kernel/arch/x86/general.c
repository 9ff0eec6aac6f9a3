// SPDX-License-Identifier: GPL-2.0-only
/*
 * The general counters, which are much the same on every x86, and two ways to
 * drive them: each by the enable bit of its own select, or all at once by a
 * global control.
 */
#include "x86.h"

struct pfm_x86 pfm_x86 __read_mostly;
DEFINE_PER_CPU(u64[PFM_NR_PMCS], pfm_x86_pmcs);

void __init pfm_x86_add_pmc(unsigned int n, const struct pfm_reg *reg)
{
	pfm_pmu.pmcs[n] = *reg;
	pfm_pmu.pmcs[n].width = 64;
	pfm_pmu.avail_pmcs |= BIT(n);
}

/* @write_addr is 0 if a write takes 32 bits and extends the sign. */
void __init pfm_x86_describe_counter(unsigned int i, unsigned int pmd,
				     const struct pfm_reg *reg, u32 read_addr,
				     u32 write_addr)
{
	u64 mask = GENMASK_ULL(reg->width - 1, 0);
	u64 longest = write_addr ? mask >> 1 : S32_MAX;

	pfm_pmu.counters[i] = (struct pfm_counter){
		.mask = mask,
		.max_period = round_down(longest, pfm_pmu.period_step),
		.read_addr = read_addr,
		.write_addr = write_addr ?: reg->addr,
		.pmd = pmd,
	};
	pfm_pmu.pmds[pmd] = *reg;
	pfm_pmu.pmds[pmd].counter = i;
	pfm_pmu.avail_pmds |= BIT_ULL(pmd);
}

void __init pfm_x86_add_counter(unsigned int pmd, const struct pfm_reg *reg,
				u32 read_addr, u32 write_addr)
{
	pfm_x86_describe_counter(pfm_pmu.nr_counters++, pmd, reg, read_addr,
				 write_addr);
	pfm_pmu.nr_system_counters = pfm_pmu.nr_counters;
}

void pfm_x86_prepare(struct pfm_program *program)
{
	unsigned long counters = 0, silent = 0;
	unsigned int n;

	pfm_for_each_reg(n, program->written & pfm_x86.general) {
		if (!pfm_x86_select_runs(program->pmcs[n]))
			continue;
		counters |= BIT(n);
		if (!(program->pmcs[n] & SELECT_INTERRUPT))
			silent |= BIT(n);
	}
	program->counters = counters;
	program->silent = silent;
	program->enable = counters;
}

/* For a general counter's select. */
const char *pfm_x86_privileged(unsigned int pmc, u64 value)
{
	if (value & SELECT_KERNEL)
		return "counting in kernel mode";
	if (value & SELECT_ANY)
		return "AnyThread";
	return NULL;
}

static const char *all_supported(unsigned int pmc, u64 value, u32 flags)
{
	return NULL;
}

static void start_each(const struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_reg(n, program->counters)
		pfm_x86_write_pmc(n, program->pmcs[n]);
}

static void stop_each(const struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_reg(n, program->counters)
		pfm_x86_write_pmc(n, program->pmcs[n] & ~SELECT_ENABLE);
}

/* Starting writes the selects anyway. */
static unsigned long load_nothing(const struct pfm_program *program)
{
	return 0;
}

/* Describes the counters, and drives each by its own select. */
void __init pfm_x86_add_general(const struct pfm_x86_general *general)
{
	for (unsigned int n = 0; n < general->nr; n++) {
		u32 offset = n * general->stride;
		struct pfm_reg select = {
			.role = PFM_ROLE_GENERAL_SELECT,
			.addr = general->select_msr + offset,
			.dfl = SELECT_INTERRUPT,
			.reserved = ~general->select_bits,
			.interrupt = SELECT_INTERRUPT,
		};
		struct pfm_reg counter = {
			.role = PFM_ROLE_GENERAL_COUNTER,
			.addr = general->counter_msr + offset,
			.width = general->width,
		};

		snprintf(select.name, sizeof(select.name), "%s%u",
			 general->select_name, n);
		snprintf(counter.name, sizeof(counter.name), "%s%u",
			 general->counter_name, n);
		pfm_x86_add_pmc(n, &select);
		pfm_x86_add_counter(n, &counter, n,
				    general->write_msr ?
					    general->write_msr + offset :
					    0);
	}
	pfm_x86.general = BIT(general->nr) - 1;
	pfm_x86.controls = pfm_x86.general;
	pfm_x86.overflow_bits = pfm_x86.general;

	pfm_pmu.start = start_each;
	pfm_pmu.stop = stop_each;
	pfm_pmu.load = load_nothing;
	pfm_pmu.acknowledge = pfm_x86_unmask_nmi;
	pfm_pmu.claim_cpu = pfm_x86_claim_cpu;
	pfm_pmu.release_cpu = pfm_x86_release_cpu;
	pfm_pmu.prepare = pfm_x86_prepare;
	pfm_pmu.privileged = pfm_x86_privileged;
	pfm_pmu.unsupported = all_supported;
}

/* The global control has no shadow: every start and stop changes it. */
static void start_all(const struct pfm_program *program)
{
	native_wrmsrq(pfm_x86.global.control, program->enable);
}

static void stop_all(const struct pfm_program *program)
{
	native_wrmsrq(pfm_x86.global.control, 0);
}

/* The other selects keep what they have, since the global control bars them. */
unsigned long pfm_x86_load_selects(const struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_reg(n, program->counters & pfm_x86.general)
		pfm_x86_write_pmc(n, program->pmcs[n]);
	return 0;
}

/* The core finds overflows in the counts, so the status is never read. */
static void acknowledge_all(void)
{
	native_wrmsrq(pfm_x86.global.clear, pfm_x86.overflow_bits);
	pfm_x86_unmask_nmi();
}

void __init pfm_x86_use_global(const struct pfm_x86_global *global)
{
	pfm_x86.global = *global;
	pfm_pmu.start = start_all;
	pfm_pmu.stop = stop_all;
	pfm_pmu.load = pfm_x86_load_selects;
	pfm_pmu.acknowledge = acknowledge_all;
}
