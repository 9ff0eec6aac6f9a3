// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What IBS's two engines have in common: the count, and the interrupt.
 *
 * While either is enabled, translated code reports every step as it retires. A
 * sample is complete at once, in the middle of its block, but its interrupt is
 * sent at the next activity_settle(), as a counter's is.
 */
#include "qemu/osdep.h"
#include "ibs.h"
#include "exec/exec-all.h"
#include "exec/helper-proto.h"

/* An instruction's own cycle, its load's and its branch's */
#define MOST_CYCLES_IN_A_STEP 3

/* The steps between two of erratum 420's interrupts */
#define STRAY_INTERVAL 100000

/* The engine has a sample. It stands until software clears its @valid bit. */
void ibs_engine_sampled(struct ibs *ibs, struct ibs_engine *engine,
			uint64_t valid)
{
	engine->control |= valid;
	engine->counting = false;
	ibs->interrupt_due = true;
}

/* The sequence starts afresh at each reset, so that runs repeat. */
uint32_t ibs_random(struct ibs *ibs, unsigned int bits)
{
	/* These are the constants of Knuth's generator for MMIX. */
	ibs->random = ibs->random * 6364136223846793005 + 1442695040888963407;
	return ibs->random >> (64 - bits);
}

/* In an SVM guest this goes through the nested page tables too. */
struct location ibs_locate(struct pmu *pmu, uint64_t address)
{
	CPUX86State *env = &pmu->cpu->env;
	CPUTLBEntryFull *page;
	void *host;
	int flags = probe_access_full(env, address, MMU_DATA_LOAD,
				      supervisor_mmu_index(env), true, &host,
				      &page, 0);

	if (flags & TLB_INVALID_MASK)
		return (struct location){};
	return (struct location){
		.mapped = true,
		.device = flags & TLB_MMIO,
		.physical = (page->phys_addr & TARGET_PAGE_MASK) |
			    (address & ~TARGET_PAGE_MASK),
	};
}

bool ibs_enabled(const struct pmu *pmu)
{
	return pmu->regs.ibs.op.enabled || pmu->regs.ibs.fetch.enabled;
}

/* @offset is the step's linear address, less the IP at which its block started. */
void helper_pmu_ibs_step(CPUX86State *env, uint32_t bits, uint64_t offset)
{
	uint64_t ip = pmu_live(env)->block_ip + offset;
	struct step step = { .bits = bits };
	struct pmu *pmu = env->pmu;

	if (pmu->regs.ibs.fetch.enabled)
		ibs_fetch_retire(pmu, ip, step);
	if (pmu->regs.ibs.op.enabled)
		ibs_op_retire(pmu, ip, step);
}

static void send_stray(struct pmu *pmu, struct ibs_engine *engine)
{
	if (!engine->stray_at || engine->stray_at > pmu->steps)
		return;
	engine->stray_at = pmu->steps + STRAY_INTERVAL;
	interrupt_send(pmu, LINE_IBS);
}

void ibs_advance(struct pmu *pmu)
{
	struct ibs *ibs = &pmu->regs.ibs;

	if (ibs->interrupt_due)
		interrupt_send(pmu, LINE_IBS);
	ibs->interrupt_due = false;
	send_stray(pmu, &ibs->op);
	send_stray(pmu, &ibs->fetch);
}

static uint64_t steps_left(const struct pmu *pmu,
			   const struct ibs_engine *engine,
			   unsigned int most_per_step)
{
	if (engine->stray_at)
		return engine->stray_at - MIN(engine->stray_at, pmu->steps);
	if (engine->counting)
		return ibs_events_left(engine) / most_per_step + 1;
	return UINT64_MAX;
}

/* How many steps can pass before IBS might have an interrupt to send. */
uint64_t ibs_steps_left(const struct pmu *pmu)
{
	const struct ibs *ibs = &pmu->regs.ibs;

	return MIN(steps_left(pmu, &ibs->op, MOST_CYCLES_IN_A_STEP),
		   steps_left(pmu, &ibs->fetch, 1));
}
