// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * IBS's op sampling. Each step is one op.
 *
 * A sample writes only the registers that apply to its op. The others keep what
 * an earlier sample left there, which may be another task's, or the kernel's.
 */
#include "qemu/osdep.h"
#include "ibs.h"

/* The unit of the load latency filter's threshold, in cycles */
#define THRESHOLD_STEP 128

/* The op's load, or else its store. */
struct operand {
	struct data_access access;
	bool line_in_flight;
};

/* A load shares the miss of the op before it, if it wants the same line. */
static void load(struct pmu *pmu, uint64_t address, struct operand *operand)
{
	struct data_access *miss = &pmu->regs.ibs.open_miss;

	operand->access = cache_access(&pmu->cache, address);
	operand->line_in_flight = miss->level > LEVEL_L1 &&
				  miss->address / CACHE_LINE ==
					  address / CACHE_LINE;
	if (operand->line_in_flight) {
		operand->access.level = miss->level;
		operand->access.latency = miss->latency;
	}
	if (!operand->line_in_flight && operand->access.level > LEVEL_L1)
		*miss = operand->access;
	else
		miss->level = LEVEL_L1;
}

static void access_memory(struct pmu *pmu, struct operand *operand)
{
	const struct pmu_live *live = pmu_live(&pmu->cpu->env);

	if (live->load_address)
		load(pmu, live->load_address, operand);
	else
		pmu->regs.ibs.open_miss.level = LEVEL_L1;

	if (live->store_address && live->load_address)
		cache_access(&pmu->cache, live->store_address);
	else if (live->store_address)
		operand->access =
			cache_access(&pmu->cache, live->store_address);
}

static bool passes_filters(uint64_t control, struct step step,
			   const struct data_access *access)
{
	unsigned int threshold =
		THRESHOLD_STEP * (field_get(OP_LATENCY_THRESHOLD, control) + 1);

	if (control & OP_L3_MISS_ONLY && access->level != LEVEL_DRAM)
		return false;
	return !(control & OP_LATENCY_FILTER) ||
	       (step.loads && access->latency > threshold);
}

static uint64_t data_source(const struct chip *chip, enum memory_level level)
{
	if (level == LEVEL_DRAM)
		return SOURCE_DRAM;
	if (level != LEVEL_L3)
		return 0;
	return SOURCE_NOT_MODIFIED |
	       (chip->ibs & IBS_ZEN4 ? SOURCE_ZEN4_L3 : SOURCE_LOCAL_CACHE);
}

static void record_miss(struct pmu *pmu, struct step step,
			const struct operand *operand, uint64_t old_memory)
{
	const struct data_access *access = &operand->access;
	struct ibs *ibs = &pmu->regs.ibs;

	ibs->memory |= MEMORY_L1_MISS;
	if (access->level > LEVEL_L2 && pmu->chip.ibs_details)
		ibs->memory |= MEMORY_L2_MISS;
	if (!step.loads) {
		ibs->memory |= old_memory & MEMORY_MISS_LATENCY;
		return;
	}
	ibs->memory |= field_make(MEMORY_MISS_LATENCY, access->latency);
	ibs->source = data_source(&pmu->chip, access->level);
	if (!operand->line_in_flight)
		return;
	ibs->memory |= MEMORY_LINE_IN_FLIGHT;
	if (pmu->chip.ibs_errata & ERRATUM_1293) {
		ibs->memory ^= MEMORY_L2_MISS;
		ibs->source = SOURCE_REMOTE_CACHE;
	}
}

static void record_memory(struct pmu *pmu, struct step step,
			  const struct operand *operand)
{
	const struct data_access *access = &operand->access;
	struct ibs *ibs = &pmu->regs.ibs;
	uint64_t old_memory = ibs->memory;
	struct location location;

	/* An instruction that copies memory is reported as its load alone. */
	ibs->memory = (step.loads ? MEMORY_LOAD : 0) |
		      (step.stores ? MEMORY_STORE : 0) |
		      (step.locked ? MEMORY_LOCKED : 0);
	if (!access->address)
		return;
	if (pmu_live(&pmu->cpu->env)->store_address != access->address)
		ibs->memory &= ~MEMORY_STORE;

	ibs->memory |= MEMORY_LINEAR |
		       (access->tlb_miss ? MEMORY_TLB_MISSES : 0);
	ibs->data_linear = access->address;
	location = ibs_locate(pmu, access->address);
	if (location.mapped) {
		ibs->memory |= MEMORY_PHYSICAL;
		ibs->data_physical = location.physical;
	}
	if (location.device) {
		ibs->memory |= MEMORY_UNCACHED;
		if (step.loads)
			ibs->source = SOURCE_IO;
	} else if (access->level > LEVEL_L1) {
		record_miss(pmu, step, operand, old_memory);
	}
}

/* The CPU is at the branch's target, or after one that was not taken. */
static void record_branch(struct pmu *pmu, enum source kind)
{
	const CPUX86State *env = &pmu->cpu->env;
	struct ibs *ibs = &pmu->regs.ibs;

	ibs->data |= DATA_BRANCH;
	if (kind != SRC_COND_NOT_TAKEN)
		ibs->data |= DATA_TAKEN;
	if (kind == SRC_COND_FORWARD)
		ibs->data |= DATA_MISPREDICTED;
	if (kind == SRC_RETURN)
		ibs->data |= DATA_RETURN;
	if (kind == SRC_FAR && pmu->chip.ibs_details)
		ibs->data |= DATA_MICROCODE;
	ibs->target = env->segs[R_CS].base + env->eip;
}

static void record(struct pmu *pmu, uint64_t ip, struct step step,
		   const struct operand *operand)
{
	unsigned int wait = step.loads ? operand->access.latency : 0;
	struct ibs *ibs = &pmu->regs.ibs;

	ibs->data = field_make(DATA_COMPLETION_TO_RETIRE, 1) |
		    field_make(DATA_TAG_TO_RETIRE, step.cycles + wait);
	if (step.hides_ip && pmu->chip.ibs & IBS_INVALID_IP)
		ibs->data |= DATA_IP_INVALID;
	else
		ibs->op_ip = ip;
	if (step.branch)
		record_branch(pmu, step.kind);
	record_memory(pmu, step, operand);
}

static bool count(struct ibs_engine *engine, unsigned int ops,
		  unsigned int cycles)
{
	return ibs_engine_count(engine,
				engine->control & OP_COUNT_OPS ? ops : cycles);
}

void ibs_op_retire(struct pmu *pmu, uint64_t ip, struct step step)
{
	struct ibs *ibs = &pmu->regs.ibs;
	struct operand operand = {};

	access_memory(pmu, &operand);
	if (!count(&ibs->op, 1, step.cycles))
		return;
	ibs->op.count = ibs_random(ibs, RANDOM_BITS);
	if (!passes_filters(ibs->op.control, step, &operand.access))
		return;
	record(pmu, ip, step, &operand);
	ibs_engine_sampled(ibs, &ibs->op, OP_VALID);
}

/* Count what retires outside translated code. A tag waits for the next op. */
void ibs_count_untagged(struct pmu *pmu, unsigned int ops, unsigned int cycles)
{
	count(&pmu->regs.ibs.op, ops, cycles);
}
