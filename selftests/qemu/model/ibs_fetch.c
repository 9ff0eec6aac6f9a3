// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * IBS's fetch sampling. An instruction needs a fetch if it follows a taken branch,
 * or if it starts in another aligned block than the instruction before it.
 */
#include "qemu/osdep.h"
#include "ibs.h"

#define FETCH_BLOCK 32
#define NO_BLOCK    UINT64_MAX

/* The cycles that a miss in the TLB takes to repair */
#define TLB_REFILL_LATENCY 20

/* The fields of the control that describe a sample */
#define FETCH_RESULTS                                                      \
	(FETCH_LATENCY | FETCH_COMPLETE | FETCH_L1_MISS | FETCH_PHYSICAL | \
	 FETCH_PAGE_SIZE | FETCH_TLB_MISSES | FETCH_L2_MISS |              \
	 FETCH_OP_CACHE_MISS | FETCH_L3_MISS)

static uint64_t misses(const struct chip *chip, const struct data_access *fetch)
{
	uint64_t bits = fetch->tlb_miss ? FETCH_TLB_MISSES : 0;
	bool zen4 = chip->ibs & IBS_ZEN4;

	if (fetch->level > LEVEL_L1)
		bits |= FETCH_L1_MISS | (zen4 ? FETCH_OP_CACHE_MISS : 0);
	if (fetch->level > LEVEL_L2 && chip->ibs_details)
		bits |= FETCH_L2_MISS;
	if (fetch->level > LEVEL_L3 && zen4)
		bits |= FETCH_L3_MISS;
	return bits;
}

static void record(struct pmu *pmu, const struct data_access *fetch)
{
	struct location location = ibs_locate(pmu, fetch->address);
	struct ibs *ibs = &pmu->regs.ibs;
	uint64_t *control = &ibs->fetch.control;

	ibs->fetch_refill = fetch->tlb_miss ? TLB_REFILL_LATENCY : 0;
	*control &= ~FETCH_RESULTS;
	*control |=
		FETCH_COMPLETE | misses(&pmu->chip, fetch) |
		field_make(FETCH_LATENCY, fetch->latency + ibs->fetch_refill);
	if (location.mapped) {
		*control |= FETCH_PHYSICAL;
		ibs->fetch_physical = location.physical;
	}
	ibs->fetch_linear = ibs->fetch_address_lost ? 0 : fetch->address;
	ibs->fetch_address_lost = false;
	ibs->fetch_stalled = pmu->chip.ibs_errata & ERRATUM_FETCH_REARM;
}

void ibs_fetch_retire(struct pmu *pmu, uint64_t ip, struct step step)
{
	bool taken = step.branch && step.kind != SRC_COND_NOT_TAKEN;
	struct ibs *ibs = &pmu->regs.ibs;
	bool fetched = ip / FETCH_BLOCK != ibs->fetch_block;
	uint64_t control = ibs->fetch.control;
	struct data_access fetch;

	ibs->fetch_block = taken ? NO_BLOCK : ip / FETCH_BLOCK;
	if (!fetched)
		return;
	fetch = cache_access(&pmu->code_cache, ip);
	if (!ibs_engine_count(&ibs->fetch, 1))
		return;
	if (control & FETCH_L3_MISS_ONLY && fetch.level != LEVEL_DRAM) {
		ibs->fetch.count = control & FETCH_RANDOM ?
					   ibs_random(ibs, RANDOM_BITS) :
					   0;
		return;
	}
	record(pmu, &fetch);
	ibs_engine_sampled(ibs, &ibs->fetch, FETCH_VALID);
}

/* Every halt stands for the deepest idle state, after which erratum 1197 strikes. */
void ibs_halt(struct pmu *pmu)
{
	pmu->regs.ibs.fetch_address_lost = pmu->chip.ibs_errata & ERRATUM_1197;
}
