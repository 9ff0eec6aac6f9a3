/* SPDX-License-Identifier: MIT */
/* What CPUID says of the processor and its PMU. */
#ifndef PFMLIB_CPU_H
#define PFMLIB_CPU_H

#include <stdbool.h>
#include <stdint.h>

enum pfmlib_vendor {
	PFMLIB_OTHER,
	PFMLIB_INTEL,
	PFMLIB_AMD,
};

/**
 * struct pfmlib_cpu - a processor
 * @vendor: who made it
 * @family: its family, with the extended family added
 * @model: its model, with the extended model as the upper four bits
 * @stepping: its revision
 * @version: the version of Intel's architectural PMU, or 0 if it has none
 * @general: the number of general counters, or 0 if that is not known
 * @fixed: bit n is set if fixed counter n exists
 * @missing: bit n is set if architectural event n does not work
 * @ibs_caps: the IBS_CAP_* bits, or 0 if it has no instruction-based sampling
 * @any_thread: the selector has the AnyThread bit
 * @wide_select: it has the second unit mask and the equality bit
 * @hybrid: it has several kinds of core
 * @amd_extended: its counters are at the addresses that came with family 0x15
 * @amd_lbr: it has the branch stack that came with Zen 4
 * @has_module: it is the processor at hand, and the module has described it
 */
struct pfmlib_cpu {
	enum pfmlib_vendor vendor;
	unsigned int family, model, stepping;
	unsigned int version;
	unsigned int general;
	uint32_t fixed;
	uint32_t missing;
	uint32_t ibs_caps;
	bool any_thread;
	bool wide_select;
	bool hybrid;
	bool amd_extended;
	bool amd_lbr;
	bool has_module;
};

/* A function of this type stores EAX to EDX of a CPUID leaf in @regs. */
typedef void pfmlib_cpuid_t(uint32_t leaf, uint32_t regs[4]);

#pragma GCC visibility push(hidden)

/**
 * pfmlib_cpuid() - run CPUID on this processor
 * @leaf: the leaf. One that the processor lacks reads as zeroes
 * @regs: receives EAX, EBX, ECX and EDX
 */
void pfmlib_cpuid(uint32_t leaf, uint32_t regs[4]);

/**
 * pfmlib_identify() - describe a processor from its CPUID leaves
 * @cpuid: pfmlib_cpuid(), or a test's stand-in for another processor
 * @cpu: receives the description
 */
void pfmlib_identify(pfmlib_cpuid_t *cpuid, struct pfmlib_cpu *cpu);

#pragma GCC visibility pop

#endif /* PFMLIB_CPU_H */
