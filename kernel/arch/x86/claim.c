// SPDX-License-Identifier: GPL-2.0-only
/*
 * Taking turns at the core's counters. We keep perf off them with the
 * reservations that it honours, leave firmware the ones that it is using, and
 * hand the rest back as perf expects to find them.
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

/* Read the controls into @pmcs, and work out which counters they enable. */
static struct pfm_program read_controls(unsigned int kind, u64 *pmcs)
{
	struct pfm_program found = { pmcs, &pfm_pmu.core_pmcs };
	unsigned int n;

	pfm_for_each_bit(n, pfm_pmu.core_pmcs)
		pmcs[n] = pfm_pmu.pmcs[n].kinds & BIT(kind) ?
				  native_rdmsrq(pfm_pmu.pmcs[n].addr) :
				  0;
	pfm_pmu.ops.prepare(&found);
	return found;
}

/* Return the counters that we lose if somebody else has these of a program. */
static unsigned long lost_with(const struct pfm_program *program,
			       unsigned long counters)
{
	if (counters && pfm_x86.one_enable)
		return pfm_pmu.core_counters;
	return counters | pfm_partners(program->paired & counters);
}

/*
 * perf may be counting now. Its counters interrupt, and firmware's cannot,
 * because that interrupt would go to the kernel.
 */
unsigned long pfm_arch_survey(unsigned int kind, bool *perf)
{
	u64 pmcs[PMC_FIXED + 1];
	struct pfm_program found = read_controls(kind, pmcs);

	*perf = found.counters & ~found.silent;
	return lost_with(&found, found.silent);
}

/* Return all bits of those fields of the fixed control that are in use. */
static u64 fields_in_use(u64 control)
{
	u64 fields = 0;

	for (unsigned int shift = 0; control; shift += FIXED_BITS) {
		if (control & FIXED_RINGS)
			fields |= FIXED_FIELD << shift;
		control >>= FIXED_BITS;
	}
	return fields;
}

static void clear_controls(const struct pfm_x86_cpu *cpu)
{
	unsigned int n;

	pfm_for_each_bit(n, pfm_x86.general & ~cpu->spared)
		pfm_x86_write_pmc(n, 0);
	if (pfm_pmu.core_pmcs & BIT(PMC_FIXED))
		pfm_x86_write_fixed(0);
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

static void clear_status(const struct pfm_x86_cpu *cpu)
{
	u64 status = native_rdmsrq(pfm_x86.global.status) & ~cpu->idle_control;

	if (status)
		native_wrmsrq(pfm_x86.global.clear, status);
}

/*
 * Whatever counts although we hold the reservations is firmware's. Where those
 * do not work, perf's counters are known by their interrupts. Counters that we
 * have no number for are left alone too, whoever has them.
 */
bool pfm_arch_claim_cpu(unsigned int kind, unsigned long *firmware)
{
	struct pfm_x86_cpu *cpu = this_cpu_ptr(&pfm_x86_cpu);
	struct borrowed *saved = this_cpu_ptr(&borrowed);
	u64 *shadow = this_cpu_ptr(&pfm_x86_shadow[0]);
	struct pfm_program found = read_controls(kind, shadow);
	unsigned long absent = pfm_pmu.core_counters &
			       ~pfm_pmu.kinds[kind].counters;

	if (pfm_pmu.perf_intrudes && found.counters & ~found.silent) {
		*firmware = found.silent;
		return false;
	}
	*firmware = lost_with(&found, found.counters);
	cpu->spared = *firmware | pfm_pmu.faulty_counters | absent;
	if (cpu->spared == pfm_pmu.core_counters)
		return false;

	cpu->spared_fields = fields_in_use(shadow[PMC_FIXED]) |
			     pfm_x86_fixed_fields(absent, FIXED_FIELD);
	cpu->selected = 0;
	cpu->paired = 0;
	if (pfm_x86.global.control) {
		saved->global_control = native_rdmsrq(pfm_x86.global.control);
		cpu->idle_control = saved->global_control &
				    (found.enable | ~pfm_x86.enable_bits);
		cpu->overflow_bits =
			(pfm_x86_global_bits(~absent) | pfm_x86.overflow_bits) &
			~cpu->idle_control;
		pfm_x86_enable(0);
		clear_status(cpu);
	}
	saved->freeze_bits = swap_freeze_bits(0);
	clear_controls(cpu);
	pfm_x86_unmask_nmi();
	return true;
}

static void hand_back(u64 global_control)
{
	const struct pfm_x86_cpu *cpu = this_cpu_ptr(&pfm_x86_cpu);
	u64 freeze_bits = __this_cpu_read(borrowed.freeze_bits);
	unsigned int i;

	clear_controls(cpu);
	pfm_for_each_bit(i, pfm_pmu.core_counters & ~cpu->spared)
		pfm_arch_write(&pfm_pmu.counters[i], 0);
	if (pfm_x86.global.control) {
		clear_status(cpu);
		native_wrmsrq(pfm_x86.global.control, global_control);
	}
	if (freeze_bits)
		swap_freeze_bits(freeze_bits);
}

void pfm_arch_release_cpu(void)
{
	hand_back(__this_cpu_read(borrowed.global_control));
}

void pfm_arch_yield_cpu(void)
{
	hand_back(0);
}
