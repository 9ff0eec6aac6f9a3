// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finding the IBS units. The kernel has read their capabilities at boot, and has
 * routed their interrupt to the NMI. It reports none if that has failed.
 */
#include <asm/cpufeature.h>
#include <asm/perf_event.h>

#include "amd.h"
#include "ibs.h"

/* Each unit's data registers follow its counter. */
#define PMC_FETCH 6
#define PMD_FETCH 6
#define PMC_OP	  7
#define PMD_OP	  9

#define CAPS_L3_MISSES	    BIT(11)
#define CAPS_LATENCY_FILTER BIT(12)
#define CAPS_SECOND_CONTROL BIT(13)

#define MSR_OP_SECOND_CONTROL 0xc001103e
#define SECOND_DISABLE	      BIT_ULL(0)

#define LAST_MILAN_MODEL 0x0f

/* Left to itself, the op unit would randomise 7 bits of its count. */
#define OP_SPREAD 64

#define MODULE_BITS \
	(PFM_IBS_KERNEL | PFM_IBS_NO_USER | PFM_IBS_PHYSICAL | PFM_IBS_BLANKS)

static const struct pfm_reg fetch_data[] __initconst = {
	[IBS_FETCH_LINEAR] = { "IBS_FETCH_LINAD",
			       .addr = MSR_AMD64_IBSFETCHLINAD },
	[IBS_FETCH_PHYSICAL] = { "IBS_FETCH_PHYSAD",
				 .addr = MSR_AMD64_IBSFETCHPHYSAD },
};

static const struct pfm_reg op_data[] __initconst = {
	[IBS_OP_RIP] = { "IBS_OP_RIP", .addr = MSR_AMD64_IBSOPRIP },
	[IBS_OP_DATA] = { "IBS_OP_DATA", .addr = MSR_AMD64_IBSOPDATA },
	[IBS_OP_DATA2] = { "IBS_OP_DATA2", .addr = MSR_AMD64_IBSOPDATA2 },
	[IBS_OP_DATA3] = { "IBS_OP_DATA3", .addr = MSR_AMD64_IBSOPDATA3 },
	[IBS_OP_LINEAR] = { "IBS_DC_LINAD", .addr = MSR_AMD64_IBSDCLINAD },
	[IBS_OP_PHYSICAL] = { "IBS_DC_PHYSAD", .addr = MSR_AMD64_IBSDCPHYSAD },
	[IBS_OP_TARGET] = { "IBS_BR_TARGET", .addr = MSR_AMD64_IBSBRTARGET },
};

/*
 * After Zen 5, each unit has a second control. A kernel that knows this keeps a
 * disable bit set there except while perf runs the unit, and warns of any NMI
 * that finds it otherwise.
 */
static bool __init perf_guards_the_units(void)
{
	bool guards;

	if (!(get_ibs_caps() & CAPS_SECOND_CONTROL))
		return false;
	local_irq_disable();
	guards = native_rdmsrq(MSR_OP_SECOND_CONTROL) & SECOND_DISABLE ||
		 native_rdmsrq(MSR_AMD64_IBSOPCTL) & PFM_IBS_OP_ENABLE;
	local_irq_enable();
	return guards;
}

static const char *__init why_not_offered(u32 capability)
{
	if (boot_cpu_has(X86_FEATURE_IBS) && !get_ibs_caps())
		return "the kernel could not set up IBS's interrupt at boot: see its log, and whether a hypervisor hides the registers";
	if (!(get_ibs_caps() & capability))
		return "the processor does not offer IBS: a hypervisor or a BIOS setting may be hiding it";
	if (perf_guards_the_units())
		return "on processors after Zen 5, this kernel lets only perf use IBS";
	return NULL;
}

/* Return true if IBS has this @capability. Otherwise say why @pmc is missing. */
static bool __init is_offered(u32 capability, unsigned int pmc,
			      const char *role)
{
	const char *why_not = why_not_offered(capability);

	if (why_not && pfm_is_amd() && boot_cpu_data.x86 >= FAMILY_K10)
		pfm_pmu_miss_pmc(pmc, role, why_not);
	return !why_not;
}

/* The unit's counter is the same register as its @control. */
static void __init add_control(struct pfm_ibs *ibs, struct pfm_reg *control,
			       u64 module_bits, unsigned int pmd,
			       const char *counter_role)
{
	const struct pfm_counter counter = {
		.max_period = pfm_ibs_max_period(&ibs->layout),
		.pmd = pmd,
	};

	control->addr = ibs->control_msr;
	control->strict = true;
	control->reserved =
		~(pfm_ibs_settings(&ibs->layout, U64_MAX) | module_bits);
	pfm_pmu_add_pmc(ibs->pmc, control);

	ibs->counter = pfm_pmu.nr_counters;
	control->role = counter_role;
	control->width = 64;
	pfm_pmu_add_counter(control, &counter);
}

static void __init add_data(struct pfm_ibs *ibs, const struct pfm_reg *data,
			    const char *role)
{
	unsigned int first_pmd = pfm_pmu.counters[ibs->counter].pmd + 1;

	ibs->first_record = pfm_pmu.nr_records;
	for (unsigned int i = 0; i < ibs->nr_data; i++) {
		struct pfm_reg reg = data[i];

		reg.role = role;
		reg.width = 64;
		pfm_pmu_add_record(first_pmd + i, &reg);
		ibs->data_msrs[i] = reg.addr;
	}
}

bool __init pfm_ibs_add_fetch(struct pfm_ibs *ibs)
{
	struct pfm_reg control = { "IBS_FETCH_CTL",
				   PFM_ROLE_IBS_FETCH_CONTROL };
	u32 caps = get_ibs_caps();

	if (caps)
		pfm_pmu_add_fact(0, "ibs_caps", "%#x", caps);
	if (!is_offered(IBS_CAPS_FETCHSAM, PMC_FETCH, control.role))
		return false;

	*ibs = (struct pfm_ibs){
		.layout = IBS_FETCH_LAYOUT,
		.sift = pfm_ibs_sift_fetch,
		.pmc = PMC_FETCH,
		.nr_data = ARRAY_SIZE(fetch_data),
		.control_msr = MSR_AMD64_IBSFETCHCTL,
	};
	if (caps & CAPS_L3_MISSES)
		ibs->layout.options |= PFM_IBS_FETCH_L3_MISSES;

	add_control(ibs, &control, MODULE_BITS, PMD_FETCH,
		    PFM_ROLE_IBS_FETCH_COUNTER);
	add_data(ibs, fetch_data, PFM_ROLE_IBS_FETCH_DATA);
	return true;
}

bool __init pfm_ibs_add_op(struct pfm_ibs *ibs)
{
	struct pfm_reg control = { "IBS_OP_CTL", PFM_ROLE_IBS_OP_CONTROL };
	const struct cpuinfo_x86 *c = &boot_cpu_data;
	u32 caps = get_ibs_caps();

	if (!is_offered(IBS_CAPS_OPSAM, PMC_OP, control.role))
		return false;

	*ibs = (struct pfm_ibs){
		.layout = IBS_OP_LAYOUT,
		.sift = pfm_ibs_sift_op,
		.pmc = PMC_OP,
		.nr_data = caps & IBS_CAPS_BRNTRGT ? IBS_MAX_DATA :
						     IBS_OP_TARGET,
		.control_msr = MSR_AMD64_IBSOPCTL,
		.least_spread = OP_SPREAD,
		.has_erratum_1293 = c->x86 == FAMILY_ZEN3 &&
				    c->x86_model <= LAST_MILAN_MODEL,
	};
	ibs->layout.hides_count = !(caps & IBS_CAPS_RDWROPCNT);
	if (caps & IBS_CAPS_OPCNTEXT)
		ibs->layout.period |= IBS_PERIOD_HIGH;
	if (caps & IBS_CAPS_OPCNT)
		ibs->layout.options |= PFM_IBS_OP_COUNT_OPS;
	if (caps & CAPS_L3_MISSES)
		ibs->layout.options |= PFM_IBS_OP_L3_MISSES;
	if (caps & CAPS_LATENCY_FILTER)
		ibs->layout.options |= IBS_OP_LATENCY_FILTER;

	add_control(ibs, &control, MODULE_BITS | IBS_OP_ACCESSES, PMD_OP,
		    PFM_ROLE_IBS_OP_COUNTER);
	add_data(ibs, op_data, PFM_ROLE_IBS_OP_DATA);
	return true;
}
