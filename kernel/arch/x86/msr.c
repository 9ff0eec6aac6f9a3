// SPDX-License-Identifier: GPL-2.0-only
/* The shadows of the control registers, and the test that an MSR is real. */
#include <linux/smp.h>

#include "msr.h"

DEFINE_PER_CPU(u64[PMC_FIXED + 1], pfm_x86_shadow);

/*
 * Return true if this CPU has @msr, and it remembers what is written to its
 * @bits. A hypervisor may advertise registers that do neither. The MSR keeps
 * its value.
 */
bool __init pfm_x86_msr_works(u32 msr, u64 bits)
{
	bool works = false;
	u64 old, now;

	preempt_disable();
	if (!rdmsrq_safe(msr, &old) && !wrmsrq_safe(msr, old ^ bits)) {
		works = !rdmsrq_safe(msr, &now) &&
			(now & bits) == (~old & bits);
		wrmsrq_safe(msr, old);
	}
	preempt_enable();
	return works;
}

struct probe {
	unsigned int kind;
	u32 msr;
	u64 bits;
	bool done, works;
};

static void __init probe_here(void *info)
{
	struct probe *probe = info;

	probe->done = pfm_arch_kind() == probe->kind;
	if (probe->done)
		probe->works = pfm_x86_msr_works(probe->msr, probe->bits);
}

/*
 * Do the same on one kind of core. No hypervisor offers a hybrid's PMU, so a
 * kind that has no CPU online is taken on trust.
 */
bool __init pfm_x86_msr_works_on(unsigned int kind, u32 msr, u64 bits)
{
	struct probe probe = { kind, msr, bits, .works = true };
	unsigned int cpu;

	for_each_online_cpu(cpu)
		if (!probe.done)
			smp_call_function_single(cpu, probe_here, &probe, true);
	return probe.works;
}
