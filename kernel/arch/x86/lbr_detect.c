// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finding the branch stack. CPUID describes the architectural one, and AMD's. Of
 * an older one it tells only the format, and the rest depends on the core.
 */
#include <asm/cpufeature.h>

#include "amd.h"
#include "cores.h"
#include "intel.h"
#include "lbr.h"
#include "models.h"
#include "msr.h"

#define CAPABILITY_LBR_FORMAT GENMASK_ULL(5, 0)

#define LEAF_LBR	 0x1c
#define EAX_DEPTHS	 GENMASK(LBR_MAX_DEPTH / 8 - 1, 0)
#define EBX_FILTERS	 GENMASK(1, 0)
#define EBX_CALL_STACK	 BIT(2)
#define ECX_MISPREDICTED BIT(0)
#define ECX_CYCLES	 BIT(1)
#define ECX_TYPE	 BIT(2)

#define AMD_EAX_STACK  BIT(1)
#define AMD_EAX_FREEZE BIT(2)
#define AMD_EBX_DEPTH  GENMASK(9, 4)

#define MODES	    (PFM_LBR_NO_KERNEL | PFM_LBR_NO_USER)
#define FILTERS	    (PFM_LBR_CALL_STACK - 1)
#define CALL_STACKS (FILTERS | PFM_LBR_CALL_STACK)

/* Before this stepping, the first Atom's stack does not work. */
#define BONNELL_GOOD_STEPPING 10

#define WHY_UNKNOWN_FORMAT "the module does not know this branch stack's format"

struct stack {
	u8 depth;
	u16 from, to;
	u16 select_bits;
};

static const struct stack stacks[NR_CORES] __initconst = {
	[CORE_CORE2] = { 4, MSR_LBR_CORE_FROM, MSR_LBR_CORE_TO, MODES },
	[CORE_NEHALEM] = { 16, MSR_LBR_NHM_FROM, MSR_LBR_NHM_TO, FILTERS },
	[CORE_WESTMERE] = { 16, MSR_LBR_NHM_FROM, MSR_LBR_NHM_TO, FILTERS },
	[CORE_SANDY_BRIDGE] = { 16, MSR_LBR_NHM_FROM, MSR_LBR_NHM_TO, FILTERS },
	[CORE_HASWELL] = { 16, MSR_LBR_NHM_FROM, MSR_LBR_NHM_TO, CALL_STACKS },
	[CORE_SKYLAKE] = { 32, MSR_LBR_NHM_FROM, MSR_LBR_NHM_TO, CALL_STACKS },
	[CORE_ICE_LAKE] = { 32, MSR_LBR_NHM_FROM, MSR_LBR_NHM_TO, CALL_STACKS },
	[CORE_BONNELL] = { 8, MSR_LBR_CORE_FROM, MSR_LBR_CORE_TO, MODES },
	[CORE_SILVERMONT] = { 8, MSR_LBR_CORE_FROM, MSR_LBR_CORE_TO, FILTERS },
	[CORE_KNIGHTS] = { 8, MSR_LBR_NHM_FROM, MSR_LBR_NHM_TO, FILTERS },
	[CORE_GOLDMONT] = { 32, MSR_LBR_NHM_FROM, MSR_LBR_NHM_TO, CALL_STACKS },
	[CORE_GOLDMONT_PLUS] = { 32, MSR_LBR_NHM_FROM, MSR_LBR_NHM_TO,
				 CALL_STACKS },
	[CORE_TREMONT] = { 32, MSR_LBR_NHM_FROM, MSR_LBR_NHM_TO, CALL_STACKS },
};

/* This is what each of the older formats records beside the addresses. */
static const u64 info_bits[] __initconst = {
	[LBR_FLAGS] = LBR_INFO_MISPREDICTED,
	[LBR_TSX_FLAGS] = LBR_INFO_MISPREDICTED | LBR_INFO_TSX,
	[LBR_WITH_INFO] = LBR_INFO_MISPREDICTED | LBR_INFO_TSX |
			  LBR_INFO_CYCLES_BITS,
	[LBR_CYCLES_IN_TO] = LBR_INFO_MISPREDICTED | LBR_INFO_CYCLES_BITS,
	[LBR_WITH_INFO_NO_TSX] = LBR_INFO_MISPREDICTED | LBR_INFO_CYCLES_BITS,
};

static const char *__init find_architectural(struct pfm_lbr *lbr)
{
	u32 eax, ebx, ecx, edx;

	cpuid_count(LEAF_LBR, 0, &eax, &ebx, &ecx, &edx);
	*lbr = (struct pfm_lbr){
		.layout.format = LBR_ARCHITECTURAL,
		.layout.info_bits = LBR_INFO_TSX,
		.depth = 8 * fls(eax & EAX_DEPTHS),
		.from = MSR_ARCH_LBR_FROM_0,
		.to = MSR_ARCH_LBR_TO_0,
		.info = MSR_ARCH_LBR_INFO_0,
		.stride = 1,
		.control = MSR_ARCH_LBR_CTL,
		.select_bits = ebx & EBX_CALL_STACK ? CALL_STACKS : FILTERS,
	};
	if (ecx & ECX_MISPREDICTED)
		lbr->layout.info_bits |= LBR_INFO_MISPREDICTED;
	if (ecx & ECX_CYCLES)
		lbr->layout.info_bits |= LBR_INFO_CYCLES_BITS |
					 LBR_INFO_HAS_CYCLES;
	if (ecx & ECX_TYPE)
		lbr->layout.info_bits |= LBR_INFO_TYPE_BITS;

	if (!is_power_of_2(lbr->depth) || ~ebx & EBX_FILTERS)
		return WHY_UNKNOWN_FORMAT;
	return pfm_x86_msr_works(lbr->from, BIT(0)) ? NULL : WHY_NO_ANSWER;
}

static const char *__init find_model_specific(struct pfm_lbr *lbr)
{
	unsigned int format =
		FIELD_GET(CAPABILITY_LBR_FORMAT, pfm_intel_capabilities());
	enum pfm_core core = pfm_cores[0];

	if (core == CORE_UNKNOWN)
		return WHY_UNKNOWN_CORE;
	/* The cores that are not in the table have an architectural stack. */
	if (!stacks[core].depth)
		return WHY_NO_ANSWER;
	if (pfm_is_model(MODEL_BONNELL) &&
	    boot_cpu_data.x86_stepping < BONNELL_GOOD_STEPPING)
		return "an erratum spoils this processor's branch stack";
	if (format >= ARRAY_SIZE(info_bits))
		return WHY_UNKNOWN_FORMAT;
	/* Knights Landing has the flag, although it denies that. */
	if (core == CORE_KNIGHTS && format == LBR_LINEAR)
		format = LBR_FLAGS;

	*lbr = (struct pfm_lbr){
		.layout.format = format,
		.layout.info_bits = info_bits[format],
		.depth = stacks[core].depth,
		.from = stacks[core].from,
		.to = format == LBR_32_BITS ? 0 : stacks[core].to,
		.stride = 1,
		.select_bits = stacks[core].select_bits,
	};
	if (format == LBR_WITH_INFO || format == LBR_WITH_INFO_NO_TSX)
		lbr->info = MSR_LBR_INFO_0;
	if (lbr->select_bits != MODES)
		lbr->control = MSR_LBR_SELECT;

	/* A hypervisor that has no stack to offer may report the first format. */
	if ((format == LBR_32_BITS && lbr->control) ||
	    !pfm_x86_msr_works(MSR_LBR_TOS, lbr->depth - 1) ||
	    !pfm_x86_msr_works(lbr->from + lbr->depth - 1, 0) ||
	    (lbr->control && !pfm_x86_msr_works(lbr->control, PFM_LBR_NO_USER)))
		return WHY_NO_ANSWER;
	return NULL;
}

/* Zen 3's branch sampling is another kind of unit, which holds up interrupts. */
static const char *__init find_amd(struct pfm_lbr *lbr)
{
	u32 eax = pfm_x86.global.control ? cpuid_eax(LEAF_PERFMON) : 0;

	if (!(eax & AMD_EAX_STACK))
		return "AMD's branch stack came with Zen 4, and a hypervisor may hide it";
	*lbr = (struct pfm_lbr){
		.layout.format = LBR_AMD,
		.layout.info_bits = LBR_INFO_MISPREDICTED,
		.depth = FIELD_GET(AMD_EBX_DEPTH, cpuid_ebx(LEAF_PERFMON)),
		.from = MSR_AMD_SAMP_BR_FROM,
		.to = MSR_AMD_SAMP_BR_FROM + 1,
		.stride = 2,
		.control = MSR_AMD64_LBR_SELECT,
		.select_bits = FILTERS,
		.cannot_freeze = !(eax & AMD_EAX_FREEZE),
	};
	if (!is_power_of_2(lbr->depth))
		return WHY_UNKNOWN_FORMAT;
	return pfm_x86_msr_works(lbr->control, PFM_LBR_NO_USER) ? NULL :
								  WHY_NO_ANSWER;
}

/* Describe the stack and return NULL, or say why it cannot be used. */
const char *__init pfm_lbr_find(struct pfm_lbr *lbr)
{
	const char *why_not;

	if (pfm_is_amd())
		why_not = find_amd(lbr);
	else if (boot_cpu_has(X86_FEATURE_ARCH_LBR))
		why_not = find_architectural(lbr);
	else
		why_not = find_model_specific(lbr);

	lbr->layout.sign = max_t(u8, boot_cpu_data.x86_virt_bits, 48) - 1;
	if (!boot_cpu_has(X86_FEATURE_RTM) && !boot_cpu_has(X86_FEATURE_HLE))
		lbr->layout.info_bits &= ~LBR_INFO_TSX;
	return why_not;
}
