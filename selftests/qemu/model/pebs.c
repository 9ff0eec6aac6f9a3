// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Nehalem's precise event-based sampling, and load latency.
 *
 * While a precise counter runs, each block is one instruction long, so the
 * assist finds the CPU just after the instruction that triggered it.
 */
#include "qemu/osdep.h"
#include "pmu.h"
#include "exec/cpu_ldst.h"
#include "exec/exec-all.h"
#include "qemu/error-report.h"

#define MSR_PEBS_ENABLE	      0x3f1
#define MSR_LATENCY_THRESHOLD 0x3f6
#define MSR_DS_AREA	      0x600

#define ENABLE_LATENCY_SHIFT 32
#define ENABLE_PEBS	     MAKE_64BIT_MASK(0, NHM_GENERAL)
#define ENABLE_LATENCY	     (ENABLE_PEBS << ENABLE_LATENCY_SHIFT)
#define THRESHOLD_BITS	     MAKE_64BIT_MASK(0, 16)
#define MIN_THRESHOLD	     3

/* Offsets in the debug store */
#define DS_INDEX     0x28
#define DS_MAXIMUM   0x30
#define DS_THRESHOLD 0x38
#define DS_RESET     0x40

/* Format 1, in 64-bit words */
enum {
	RECORD_FLAGS,
	RECORD_IP,
	RECORD_REGS,
	RECORD_STATUS = RECORD_REGS + 16,
	RECORD_ADDRESS,
	RECORD_SOURCE,
	RECORD_LATENCY,
	RECORD_WORDS
};

static const uint8_t record_regs[16] = { R_EAX, R_EBX, R_ECX, R_EDX,
					 R_ESI, R_EDI, R_EBP, R_ESP,
					 R_R8,	R_R9,  R_R10, R_R11,
					 R_R12, R_R13, R_R14, R_R15 };

static const uint8_t precise_codes[] = { 0x0b, 0x0c, 0x0f, 0xc0, 0xc2, 0xc4,
					 0xc5, 0xc7, 0xc8, 0xcb, 0xf7 };

bool pebs_enabled(const struct pmu *pmu, int index)
{
	return pmu->regs.pebs_enable & BIT_ULL(index) &&
	       memchr(precise_codes,
		      select_code(pmu->regs.general[index].select),
		      sizeof(precise_codes));
}

bool pebs_latency_enabled(const struct pmu *pmu, int index)
{
	return pebs_enabled(pmu, index) &&
	       pmu->regs.pebs_enable & BIT_ULL(ENABLE_LATENCY_SHIFT + index);
}

bool pebs_load_is_slow(struct pmu *pmu, uint64_t address)
{
	uint64_t threshold = pmu->regs.latency_threshold;

	if (!(pmu->regs.pebs_enable & ENABLE_LATENCY))
		return false;
	pmu->last_load = cache_load(&pmu->cache, address);
	return threshold >= MIN_THRESHOLD && pmu->last_load.latency > threshold;
}

/*
 * The assist is a supervisor access through the page tables of the moment.
 * Silicon cannot recover from a fault in it, and neither does the model.
 */
static int mmu_index_for(CPUX86State *env, uint64_t address, MMUAccessType type)
{
	int mmu = env->hflags & HF_LMA_MASK ? MMU_KNOSMAP64_IDX :
					      MMU_KNOSMAP32_IDX;
	void *host;

	for (int byte = 0; byte < 8; byte += 7) {
		if (!(probe_access_flags(env, address + byte, type, mmu, true,
					 &host, 0) &
		      (TLB_INVALID_MASK | TLB_MMIO)))
			continue;
		error_report("pmu: CPU %d: PEBS cannot %s %#" PRIx64
			     " with CR3 %#" PRIx64 ", at IP %#" PRIx64,
			     env_cpu(env)->cpu_index,
			     type == MMU_DATA_STORE ? "write" : "read", address,
			     env->cr[3], env->eip);
		_exit(EXIT_FAILURE);
	}
	return mmu;
}

static uint64_t load(CPUX86State *env, uint64_t address)
{
	return cpu_ldq_mmuidx_ra(env, address,
				 mmu_index_for(env, address, MMU_DATA_LOAD), 0);
}

static void store(CPUX86State *env, uint64_t address, uint64_t value)
{
	cpu_stq_mmuidx_ra(env, address, value,
			  mmu_index_for(env, address, MMU_DATA_STORE), 0);
}

static void write_record(struct pmu *pmu, uint64_t address, uint64_t counters)
{
	CPUX86State *env = &pmu->cpu->env;
	uint64_t record[RECORD_WORDS] = {
		[RECORD_FLAGS] = cpu_compute_eflags(env),
		[RECORD_IP] = env->eip,
		[RECORD_STATUS] = qatomic_read(&pmu->regs.status),
	};

	for (int i = 0; i < (env->hflags & HF_CS64_MASK ? 16 : 8); i++)
		record[RECORD_REGS + i] = env->regs[record_regs[i]];
	for (int i = 0; i < NHM_GENERAL; i++) {
		if (!(counters & BIT(i)) ||
		    !(pmu->regs.general[i].meter.sources & ON(SLOW_LOAD)))
			continue;
		record[RECORD_ADDRESS] = pmu->last_load.address;
		record[RECORD_SOURCE] = pmu->last_load.source;
		record[RECORD_LATENCY] = pmu->last_load.latency;
	}
	for (int i = 0; i < RECORD_WORDS; i++)
		store(env, address + 8 * i, record[i]);
}

/*
 * Write one record for the armed @counters, and reload them. Return true if the
 * buffer calls for an interrupt.
 */
bool pebs_assist(struct pmu *pmu, uint64_t counters)
{
	struct registers *regs = &pmu->regs;
	CPUX86State *env = &pmu->cpu->env;
	uint64_t index = load(env, regs->ds_area + DS_INDEX);
	uint64_t next = index + 8 * RECORD_WORDS;
	bool interrupt = false;

	if (next <= load(env, regs->ds_area + DS_MAXIMUM)) {
		write_record(pmu, index, counters);
		store(env, regs->ds_area + DS_INDEX, next);
		interrupt = next >= load(env, regs->ds_area + DS_THRESHOLD);
	}
	for (int i = 0; i < NHM_GENERAL; i++) {
		if (!(counters & BIT(i)))
			continue;
		regs->general[i].armed = false;
		regs->general[i].count =
			extract64(load(env, regs->ds_area + DS_RESET + 8 * i),
				  0, pmu->chip.width);
	}
	qatomic_and(&regs->status, ~counters);
	if (interrupt)
		qatomic_or(&regs->status, STATUS_PEBS);
	return interrupt;
}

void pebs_access(struct pmu *pmu, struct access *access)
{
	struct registers *regs = &pmu->regs;

	switch (access->msr) {
	case MSR_PEBS_ENABLE:
		access_register(access, &regs->pebs_enable,
				ENABLE_PEBS | ENABLE_LATENCY);
		break;
	case MSR_LATENCY_THRESHOLD:
		access_register(access, &regs->latency_threshold,
				THRESHOLD_BITS);
		break;
	case MSR_DS_AREA:
		access_address(access, &regs->ds_area, 0);
		break;
	}
}
