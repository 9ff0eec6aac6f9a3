// SPDX-License-Identifier: GPL-2.0-only
/*
 * Taking turns at the core's counters. We keep perf off them with the
 * reservations that it honours, refuse them if firmware is counting, and hand
 * them back as perf expects to find them.
 */
#include <linux/nmi.h>
#include <asm/nmi.h>

#include "msr.h"
#include "nmi.h"

/* perf does not set these up again, so they are put back as we found them. */
struct borrowed {
	u64 global_control;
	u64 freeze_bits;
};

static DEFINE_PER_CPU(struct borrowed, borrowed);

/*
 * Reserve the select too: with full-width writes, perf reserves nothing else.
 */
static bool reserve_counter(unsigned int n)
{
	if (!reserve_evntsel_nmi(pfm_pmu.pmcs[n].addr))
		return false;
	if (reserve_perfctr_nmi(pfm_pmu.pmds[n].addr))
		return true;
	release_evntsel_nmi(pfm_pmu.pmcs[n].addr);
	return false;
}

static void release_counters(unsigned long counters)
{
	unsigned int n;

	pfm_for_each_bit(n, counters) {
		release_perfctr_nmi(pfm_pmu.pmds[n].addr);
		release_evntsel_nmi(pfm_pmu.pmcs[n].addr);
	}
}

/*
 * perf uses no counter at all unless it can reserve every general one. So
 * holding those also keeps it off the fixed counters.
 */
bool pfm_arch_reserve(void)
{
	unsigned int n;

	pfm_for_each_bit(n, pfm_x86.general) {
		if (!reserve_counter(n)) {
			release_counters(BIT(n) - 1);
			return false;
		}
	}
	return true;
}

void pfm_arch_release(void)
{
	release_counters(pfm_x86.general);
}

void pfm_arch_wipe(void)
{
	unsigned int n;

	pfm_for_each_bit(n, pfm_pmu.core_pmcs)
		pfm_x86_write_pmc(n, 0);
}

/*
 * Read the controls into their shadows, and return true if any counter is
 * enabled. perf has none at this point, so such a counter is firmware's.
 */
static bool firmware_counts(void)
{
	struct pfm_program found = {
		.pmcs = this_cpu_ptr(&pfm_x86_shadow[0]),
		.written = &pfm_pmu.core_pmcs,
	};
	unsigned int n;

	pfm_for_each_bit(n, pfm_pmu.core_pmcs)
		found.pmcs[n] = native_rdmsrq(pfm_pmu.pmcs[n].addr);
	pfm_pmu.ops.prepare(&found);
	return found.counters;
}

/* Give the freeze bits of DEBUGCTL these values, and return the old ones. */
static u64 swap_freeze_bits(u64 bits)
{
	u64 old, new;

	if (!pfm_x86.freeze_bits || rdmsrq_safe(MSR_IA32_DEBUGCTLMSR, &old))
		return 0;
	new = (old & ~pfm_x86.freeze_bits) | bits;
	if (new != old)
		native_wrmsrq(MSR_IA32_DEBUGCTLMSR, new);
	return old & pfm_x86.freeze_bits;
}

static void clear_status(void)
{
	u64 status = native_rdmsrq(pfm_x86.global.status);

	if (status)
		native_wrmsrq(pfm_x86.global.clear, status);
}

bool pfm_arch_claim_cpu(void)
{
	struct borrowed *saved = this_cpu_ptr(&borrowed);

	if (firmware_counts())
		return false;
	if (pfm_x86.global.control) {
		saved->global_control = native_rdmsrq(pfm_x86.global.control);
		if (saved->global_control)
			native_wrmsrq(pfm_x86.global.control, 0);
		clear_status();
	}
	saved->freeze_bits = swap_freeze_bits(0);
	pfm_arch_wipe();
	pfm_x86_unmask_nmi();
	return true;
}

void pfm_arch_release_cpu(void)
{
	struct borrowed *saved = this_cpu_ptr(&borrowed);
	unsigned int i;

	pfm_arch_wipe();
	pfm_for_each_bit(i, pfm_pmu.core_counters)
		pfm_arch_write(&pfm_pmu.counters[i], 0);
	if (pfm_x86.global.control) {
		clear_status();
		if (saved->global_control)
			native_wrmsrq(pfm_x86.global.control,
				      saved->global_control);
	}
	if (saved->freeze_bits)
		swap_freeze_bits(saved->freeze_bits);
}
