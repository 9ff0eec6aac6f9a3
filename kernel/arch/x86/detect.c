// SPDX-License-Identifier: GPL-2.0-only
/* Finding out which PMU this is, and whether it is really there. */
#include <linux/printk.h>
#include <asm/cpufeature.h>

#include "x86.h"

/* Nehalem misbehaves below this, and no processor gains from less. */
#define MIN_PERIOD 32

/* The first to recognise the processor drives it. */
static bool (*const processors[])(void) __initconst = {
	pfm_nehalem_detect,
	pfm_intel_detect,
	pfm_p6_detect,
	pfm_amd_detect,
};

static bool __init detect(void)
{
	pfm_pmu.min_period = MIN_PERIOD;
	pfm_pmu.period_step = 1;
	for (unsigned int i = 0; i < ARRAY_SIZE(processors); i++)
		if (processors[i]())
			return true;
	return false;
}

/* Does the MSR exist and remember @bits? It is left as it was. */
bool __init pfm_x86_msr_works(u32 msr, u64 bits)
{
	u64 old, now;

	if (rdmsrq_safe(msr, &old) || wrmsrq_safe(msr, old ^ bits) ||
	    rdmsrq_safe(msr, &now))
		return false;
	wrmsrq_safe(msr, old);
	return (now & bits) == (~old & bits);
}

/* A hypervisor may promise MSRs that fault, or read as 0. Returns one, or 0. */
static u32 __init find_dead_msr(void)
{
	u32 idle_counter = 0;
	unsigned int n;
	u64 value;

	pfm_for_each_reg(n, pfm_x86.controls) {
		if (rdmsrq_safe(pfm_pmu.pmcs[n].addr, &value))
			return pfm_pmu.pmcs[n].addr;
		if (pfm_x86.general & BIT(n) && !(value & SELECT_RINGS))
			idle_counter = pfm_pmu.pmds[n].addr;
	}
	if (pfm_x86.global.control &&
	    rdmsrq_safe(pfm_x86.global.control, &value))
		return pfm_x86.global.control;
	if (idle_counter && !pfm_x86_msr_works(idle_counter, U16_MAX))
		return idle_counter;
	return 0;
}

static int __init probe(void)
{
	u32 dead;

	/* If perf is using the counters, they work, and are not ours to try. */
	if (!pfm_arch_reserve())
		return 0;
	preempt_disable();
	dead = find_dead_msr();
	preempt_enable();
	pfm_arch_release();
	if (!dead)
		return 0;

	pr_err("the PMU does not answer at MSR %#x: in a virtual machine, turn on its virtual PMU\n",
	       dead);
	return -ENODEV;
}

int __init pfm_arch_init(void)
{
	const struct cpuinfo_x86 *c = &boot_cpu_data;

	if (!detect()) {
		pr_err("no known PMU in this processor (%s, family %u, model %u)%s\n",
		       c->x86_vendor_id, c->x86, c->x86_model,
		       boot_cpu_has(X86_FEATURE_HYPERVISOR) ?
			       ": in a virtual machine, turn on its virtual PMU" :
			       "");
		return -ENODEV;
	}
	if (!boot_cpu_has(X86_FEATURE_APIC)) {
		pr_err("overflow interrupts need the local APIC, which is off: boot with \"lapic\", and without \"nolapic\"\n");
		return -ENODEV;
	}
	return probe() ?: pfm_x86_nmi_init();
}

void pfm_arch_exit(void)
{
	pfm_uncore_exit();
	pfm_x86_nmi_exit();
}
