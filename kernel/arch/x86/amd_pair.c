// SPDX-License-Identifier: GPL-2.0-only
/*
 * A counter advances by at most 15 in a cycle, and Zen retires up to 64
 * floating-point operations in one. So their event needs an even counter, and
 * the "merge" event in the select of the next. The even counter then has 64
 * bits, of which the top 16 are written through the odd one. See "Large
 * Increment per Cycle Events" in AMD's Processor Programming Reference.
 *
 * The merge event spoils the count of any other event on the even counter,
 * which may be another user's. So it comes only from this file, and never from
 * a program's PMCs.
 */
#include <asm/hypervisor.h>

#include "amd_pair.h"
#include "msr.h"

/* This is event 0xfff. It counts nothing by itself, and names no mode. */
#define CODE_MERGE   SELECT_CODE_WIDE
#define SELECT_MERGE (CODE_MERGE | SELECT_ENABLE)

/* Say why @value cannot be written to a PMC of @program, or return NULL. */
const char *pfm_amd_pair_unsupported(unsigned int pmc, u64 value, u32 flags,
				     const struct pfm_program *program)
{
	u64 code = value & SELECT_CODE_WIDE;

	if (likely(code != CODE_FLOPS && code != CODE_MERGE &&
		   !program->paired))
		return NULL;
	if (boot_cpu_data.x86 < FAMILY_ZEN || !pfm_x86_select_runs(value))
		return NULL;
	if (code == CODE_MERGE)
		return "event 0xfff counts nothing: leave it out, since the module adds it to event 0x003";
	if (pfm_partners(program->paired) & BIT(pmc))
		return "event 0x003 in the PMC before it needs this counter too: use another, or turn that event off first";
	if (code != CODE_FLOPS)
		return NULL;
	if (!(pfm_amd_pair_counters() & BIT(pmc)))
		return "event 0x003 needs an even counter and the next one: use an even PMC, and leave the next off";
	if (program->counters & pfm_partners(BIT(pmc)))
		return "event 0x003 needs the next counter too: turn off the event in that PMC first, or use another even one";
	return NULL;
}

/* Return true if counter @n, which has just got its partner, has 64 bits. */
static bool is_wide(unsigned int n)
{
	const struct pfm_counter *counter = &pfm_pmu.counters[n];
	u64 value;

	/* This select names no mode, so nothing is counted. */
	pfm_x86_write_pmc(n, CODE_FLOPS | SELECT_ENABLE);
	if (pfm_x86.global.control)
		pfm_x86_enable(BIT(n) | pfm_partners(BIT(n)));
	pfm_arch_write(counter + 1, 1);
	value = pfm_arch_read(counter);
	if (pfm_x86.global.control)
		pfm_x86_enable(0);
	pfm_x86_write_pmc(n, 0);
	return value > counter->mask;
}

/*
 * Unless KVM gives its guest the real counters, it hands each select to the
 * host's perf, which makes the pair by itself. Our merge event would then take a
 * third counter there, and one of a full set's events would count nothing.
 */
static bool host_makes_pair(unsigned int n)
{
	return hypervisor_is_type(X86_HYPER_KVM) && !is_wide(n);
}

/*
 * Join and part counters until only the @paired ones have a partner. The even
 * select is cleared first, because its event must come after the merge event
 * and go before it. It is written again when the program is loaded or started.
 */
void pfm_amd_load_pairs(unsigned long paired)
{
	struct pfm_x86_cpu *cpu = this_cpu_ptr(&pfm_x86_cpu);
	unsigned int n;

	pfm_for_each_bit(n, cpu->paired ^ paired) {
		u64 select = paired & BIT(n) ? SELECT_MERGE : 0;

		pfm_x86_write_pmc(n, 0);
		pfm_x86_write_pmc(n + 1, select);
		if (select && host_makes_pair(n))
			pfm_x86_write_pmc(n + 1, 0);
	}
	cpu->paired = paired;
	cpu->selected &= ~pfm_partners(paired);
}
