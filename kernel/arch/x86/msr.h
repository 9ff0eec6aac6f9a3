/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writing MSRs no more often than needed, because a write costs hundreds of
 * cycles. The inline functions act on the calling CPU, with interrupts off.
 */
#ifndef _PFM_X86_MSR_H
#define _PFM_X86_MSR_H

#include <linux/percpu.h>

#include "x86.h"

/*
 * This is a copy of each PMC in pfm_pmu.core_pmcs, while the registers are
 * ours.
 */
DECLARE_PER_CPU(u64[PMC_FIXED + 1], pfm_x86_shadow);

bool pfm_x86_msr_works(u32 msr, u64 bits);
bool pfm_x86_msr_works_on(unsigned int kind, u32 msr, u64 bits);

/* Write one of pfm_pmu.core_pmcs, unless it has the value already. */
static __always_inline void pfm_x86_write_pmc(unsigned int n, u64 value)
{
	if (__this_cpu_read(pfm_x86_shadow[n]) == value)
		return;
	__this_cpu_write(pfm_x86_shadow[n], value);
	native_wrmsrq(pfm_pmu.pmcs[n].addr, value);
}

/* Write the fixed control, but for the fields of counters that are not ours. */
static inline void pfm_x86_write_fixed(u64 value)
{
	u64 spared = __this_cpu_read(pfm_x86_cpu.spared_fields);
	u64 old = __this_cpu_read(pfm_x86_shadow[PMC_FIXED]);

	pfm_x86_write_pmc(PMC_FIXED, (value & ~spared) | (old & spared));
}

/*
 * Make exactly those of our counters run that have these @bits in the global
 * control. That needs no shadow, because every start and stop changes it.
 */
static __always_inline void pfm_x86_enable(u64 bits)
{
	native_wrmsrq(pfm_x86.global.control,
		      bits | __this_cpu_read(pfm_x86_cpu.idle_control));
}

/*
 * Write an MSR unless it has the value already. Other CPUs write it too, so it
 * has no shadow.
 */
static inline void pfm_x86_update_msr(u32 msr, u64 value)
{
	if (native_rdmsrq(msr) != value)
		native_wrmsrq(msr, value);
}

/*
 * Set or clear some bits of DEBUGCTL, and return its old value. The other bits
 * must stay, because ptrace uses one of them to step from branch to branch.
 */
static inline u64 pfm_x86_update_debugctl(u64 bits, bool on)
{
	u64 old = native_rdmsrq(MSR_IA32_DEBUGCTLMSR);
	u64 new = on ? old | bits : old & ~bits;

	if (new != old)
		native_wrmsrq(MSR_IA32_DEBUGCTLMSR, new);
	return old;
}

#endif /* _PFM_X86_MSR_H */
