// SPDX-License-Identifier: GPL-2.0-only
/*
 * CPUID's leaf 0xa counts the counters that all of a processor's cores have.
 * Leaf 0x23, where there is one, lists those of the core that it runs on.
 */
#include <linux/smp.h>
#include <asm/cpufeature.h>

#include "cores.h"
#include "intel_shape.h"

#define LEAF_PERFMON	0xa
#define EAX_VERSION	GENMASK(7, 0)
#define EAX_GENERAL	GENMASK(15, 8)
#define EAX_WIDTH	GENMASK(23, 16)
#define EDX_FIXED	GENMASK(4, 0)
#define EDX_FIXED_WIDTH GENMASK(12, 5)
#define EDX_NO_ANY	BIT(15)

#define LEAF_FEATURES	 0x7
#define EAX_HAS_EXTENDED BIT(8) /* in subleaf 1 */

#define LEAF_EXTENDED	 0x23
#define EAX_HAS_COUNTERS BIT(1)
#define EBX_UMASK2	 BIT(0)
#define EBX_EQUAL	 BIT(1)

/* Only version 6 has addresses for more than 8 and 4. We use at most these. */
#define OLD_GENERAL GENMASK(7, 0)
#define OLD_FIXED   GENMASK(3, 0)
#define ALL_GENERAL GENMASK(9, 0)
#define ALL_FIXED   GENMASK(6, 0)
#define MIN_FIXED   GENMASK(2, 0)

static unsigned long __init first_bits(unsigned int count)
{
	return BIT(min(count, 31U)) - 1;
}

static struct pfm_shape __init read_common(void)
{
	u32 eax = cpuid_eax(LEAF_PERFMON), edx = cpuid_edx(LEAF_PERFMON);
	struct pfm_shape s = {
		.version = FIELD_GET(EAX_VERSION, eax),
		.general = first_bits(FIELD_GET(EAX_GENERAL, eax)) &
			   OLD_GENERAL,
		.fixed = first_bits(FIELD_GET(EDX_FIXED, edx)) & OLD_FIXED,
		.width = FIELD_GET(EAX_WIDTH, eax),
		.fixed_width = FIELD_GET(EDX_FIXED_WIDTH, edx),
	};

	if (s.version >= 3 && !(edx & EDX_NO_ANY))
		s.select_bits = SELECT_ANY;
	/*
	 * Early Core 2 and Atom processors have three fixed counters, but
	 * report fewer: SDM, "Architectural Performance Monitoring Version 2".
	 * Only a hypervisor can really have fewer before version 5.
	 */
	if (s.version < 5 && s.fixed < MIN_FIXED &&
	    !boot_cpu_has(X86_FEATURE_HYPERVISOR)) {
		s.fixed = MIN_FIXED;
		s.fixed_width = s.width;
	}
	if (s.version < 2 || s.fixed_width < 32)
		s.fixed = 0;
	return s;
}

/* Add what leaf 0x23 says, or return false if the processor lacks it. */
static bool __init read_extended(struct pfm_shape *s)
{
	u32 eax, ebx, ecx, edx;

	if (boot_cpu_data.cpuid_level < LEAF_EXTENDED)
		return false;
	cpuid_count(LEAF_FEATURES, 1, &eax, &ebx, &ecx, &edx);
	if (!(eax & EAX_HAS_EXTENDED))
		return false;

	cpuid_count(LEAF_EXTENDED, 0, &eax, &ebx, &ecx, &edx);
	s->select_bits |= (ebx & EBX_UMASK2 ? SELECT_UMASK2 : 0) |
			  (ebx & EBX_EQUAL ? SELECT_EQUAL : 0);
	if (!(eax & EAX_HAS_COUNTERS))
		return false;
	cpuid_count(LEAF_EXTENDED, 1, &eax, &ebx, &ecx, &edx);
	s->general = eax & (s->version >= 6 ? ALL_GENERAL : OLD_GENERAL);
	s->fixed = ebx & (s->version >= 6 ? ALL_FIXED : OLD_FIXED);
	return true;
}

static struct pfm_shape __init read_own(unsigned int kind)
{
	struct pfm_shape s = read_common();

	/* Alder Lake's big cores have more counters, and no leaf to say so. */
	if (!read_extended(&s) && pfm_is_hybrid() &&
	    pfm_cores[kind] == CORE_GOLDEN_COVE) {
		s.general = OLD_GENERAL;
		s.fixed = OLD_FIXED;
	}
	return s;
}

/**
 * struct survey - what several CPUs have in common
 * @kind: the kind of core to look at, or PFM_MAX_KINDS for leaf 0xa on all
 * @found: true once @shape has the answer of at least one CPU
 * @shape: the least of their answers
 */
struct survey {
	unsigned int kind;
	bool found;
	struct pfm_shape shape;
};

static void __init narrow(void *info)
{
	struct survey *survey = info;
	struct pfm_shape *s = &survey->shape, own;

	if (survey->kind == PFM_MAX_KINDS)
		own = read_common();
	else if (survey->kind == pfm_arch_kind())
		own = read_own(survey->kind);
	else
		return;

	if (!survey->found)
		*s = own;
	survey->found = true;
	s->version = min(s->version, own.version);
	s->general &= own.general;
	s->fixed &= own.fixed;
	s->width = min(s->width, own.width);
	s->fixed_width = min(s->fixed_width, own.fixed_width);
	s->select_bits &= own.select_bits;
}

static struct survey __init ask_all(unsigned int kind)
{
	struct survey survey = { kind };
	unsigned int cpu;

	for_each_online_cpu(cpu)
		smp_call_function_single(cpu, narrow, &survey, true);
	return survey;
}

/* Return what leaf 0xa promises on every CPU. */
struct pfm_shape __init pfm_intel_common_shape(void)
{
	if (boot_cpu_data.x86_vendor != X86_VENDOR_INTEL ||
	    boot_cpu_data.cpuid_level < LEAF_PERFMON)
		return (struct pfm_shape){};
	return ask_all(PFM_MAX_KINDS).shape;
}

/* Return all that one kind of core has, as far as its online CPUs can tell. */
struct pfm_shape __init pfm_intel_shape(unsigned int kind)
{
	struct survey survey = ask_all(kind);

	return survey.found ? survey.shape : pfm_intel_common_shape();
}
