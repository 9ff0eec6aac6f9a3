/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What QEMU calls. hooks.patch adds the calls.
 */
#ifndef PMU_HOOKS_H
#define PMU_HOOKS_H

#include "cpu.h"
#include "tcg/tcg.h"

struct DisasContextBase;

/* device.c: the life of a CPU */
void pmu_create(X86CPU *cpu);
bool pmu_realize(X86CPU *cpu, Error **errp);
void pmu_reset(CPUX86State *env);

/* translate.c: the code that is added to the guest's */
void pmu_gen_init(TCGv eip);
void pmu_gen_block_start(struct DisasContextBase *db, CPUX86State *env);
void pmu_gen_insn_start(void);
void pmu_gen_retire(bool taken);
void pmu_gen_insn_end(void);

/* activity.c: what happens outside translated code */
void pmu_poll(CPUX86State *env);
bool pmu_others_wait(CPUX86State *env);
void pmu_pause(CPUX86State *env);
void pmu_halt(CPUX86State *env);
void pmu_interrupted(CPUX86State *env, uint64_t from, int vector, bool software,
		     bool external);
void pmu_vmrun(CPUX86State *env);
void pmu_svm_changed(CPUX86State *env);

/* cpuid.c: amends QEMU's answer */
void pmu_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf, uint32_t *eax,
	       uint32_t *ebx, uint32_t *ecx, uint32_t *edx);

/* interrupt.c: the APIC's register at 16 * @index; false if there is none */
bool pmu_apic_read(CPUX86State *env, unsigned int index, uint32_t *value);
bool pmu_apic_write(CPUX86State *env, unsigned int index, uint32_t value);

/* msr.c: whole instructions; false leaves the MSR to QEMU */
bool pmu_rdmsr(CPUX86State *env, uintptr_t retaddr);
bool pmu_wrmsr(CPUX86State *env, uintptr_t retaddr);
void pmu_rdpmc(CPUX86State *env, uintptr_t retaddr);

#endif
