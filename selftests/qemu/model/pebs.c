// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Precise event-based sampling: its registers, and the assist that writes a
 * record to the debug store.
 *
 * While a precise counter runs, each block is one instruction long, so the
 * assist finds the CPU just after the instruction that triggered it.
 */
#include "qemu/osdep.h"
#include "pebs.h"
#include "exec/cpu_ldst.h"
#include "exec/exec-all.h"
#include "qemu/error-report.h"

#define MSR_PEBS_ENABLE	      0x3f1
#define MSR_PEBS_GROUPS	      0x3f2
#define MSR_LATENCY_THRESHOLD 0x3f6
#define MSR_DS_AREA	      0x600

#define ENABLE_LATENCY_SHIFT 32
#define ENABLE_PRECISE_STORE BIT_ULL(63)
#define THRESHOLD_BITS	     MAKE_64BIT_MASK(0, 16)
#define MIN_THRESHOLD	     3

/* Offsets in the debug store */
#define DS_INDEX	 0x28
#define DS_MAXIMUM	 0x30
#define DS_THRESHOLD	 0x38
#define DS_RESET	 0x40
#define DS_FIXED_RESET_4 0x80 /* in format 4 */
#define DS_FIXED_RESET	 0x140

/* From version 5 on, the bits that enabled load latency are the fixed counters'. */
static bool has_latency_enable(const struct chip *chip)
{
	return chip->pebs_format >= 1 && chip->version < 5;
}

static uint64_t enable_bits(const struct chip *chip)
{
	uint64_t bits = counters_mask(chip);

	if (chip_has_adaptive_pebs(chip))
		return bits;
	bits &= chip->pebs_format ? MAKE_64BIT_MASK(0, NHM_GENERAL) : BIT(0);
	if (has_latency_enable(chip))
		bits |= bits << ENABLE_LATENCY_SHIFT;
	return bits | (chip->pebs->precise_store ? ENABLE_PRECISE_STORE : 0);
}

static uint64_t group_bits(const struct chip *chip)
{
	uint64_t bits = GROUP_MEMORY | GROUP_REGISTERS | GROUP_XMM | GROUP_LBR |
			GROUP_LBR_ENTRIES;

	if (chip->pebs_format < 6)
		return bits;
	return bits | GROUP_COUNTERS |
	       (chip->metric_levels ? GROUP_METRICS : 0) |
	       MAKE_64BIT_MASK(GROUP_GENERAL_SHIFT, chip->nr_general) |
	       (uint64_t)chip_fixed_mask(chip) << GROUP_FIXED_SHIFT;
}

/* Before Ice Lake, some reports need an enable bit of their own. */
static bool report_enabled(const struct pmu *pmu, const struct counter *counter,
			   enum memory_report report)
{
	uint64_t enable = pmu->regs.pebs_enable;

	if (report == REPORT_LOAD_LATENCY && has_latency_enable(&pmu->chip))
		return enable & counter->global_bit << ENABLE_LATENCY_SHIFT;
	if (report == REPORT_STORE && pmu->chip.pebs->precise_store)
		return enable & ENABLE_PRECISE_STORE;
	return true;
}

/* Decide whether @counter, which is about to run, makes records, and how. */
void pebs_program(const struct pmu *pmu, struct counter *counter)
{
	const struct pebs *pebs = pmu->chip.pebs;
	uint64_t bit = counter->global_bit;
	const struct precise_event *event;

	counter->precise = false;
	counter->report = REPORT_NOTHING;
	if (!(pmu->regs.pebs_enable & bit))
		return;

	if (bit >> GLOBAL_FIXED_SHIFT) {
		counter->precise = chip_has_adaptive_pebs(&pmu->chip);
		counter->distributed = pebs->distributed & bit;
		return;
	}
	event = pebs_find_event(pebs, counter->select);
	counter->precise = event ? event->counters & bit : pebs->any_event;
	counter->distributed = event && pebs->distributed & bit;
	if (event && counter->precise &&
	    report_enabled(pmu, counter, event->report))
		counter->report = event->report;
}

/* The accesses, as sources, that the caches must see for @counter's sake. */
uint64_t pebs_watched(const struct counter *counter)
{
	switch (counter->report) {
	case REPORT_STORE:
	case REPORT_STORE_LATENCY:
		return ON(STORE);
	case REPORT_LOAD_LATENCY:
		return ON(LOAD);
	default:
		return 0;
	}
}

static struct data_access note_access(struct pmu *pmu, uint64_t address,
				      bool watched)
{
	if (address && watched)
		return cache_access(&pmu->cache, address);
	return (struct data_access){ address };
}

/*
 * Take over what translated code noted of the instruction that has just retired.
 * Return true if it made a load that load latency counts.
 */
bool pebs_note_instruction(struct pmu *pmu, const struct pmu_live *live)
{
	struct registers *regs = &pmu->regs;
	uint64_t watched = 0;

	for (int i = 0; i < regs->nr_running; i++)
		if (regs->running[i]->meter.rings & BIT(pmu->ring))
			watched |= pebs_watched(regs->running[i]);
	regs->last.cycles = live->cycles;
	regs->last.locked = live->locked;
	regs->last.load =
		note_access(pmu, live->load_address, watched & ON(LOAD));
	/* An instruction that updates memory reaches the caches once. */
	if (regs->last.load.latency &&
	    live->store_address == live->load_address)
		regs->last.store = regs->last.load;
	else
		regs->last.store = note_access(pmu, live->store_address,
					       watched & ON(STORE));
	return regs->latency_threshold >= MIN_THRESHOLD &&
	       regs->last.load.latency > regs->latency_threshold;
}

/*
 * The assist is a supervisor access through the page tables of the moment.
 * Silicon cannot recover from a fault in it, and neither does the model.
 */
static int mmu_index_for(CPUX86State *env, uint64_t address, MMUAccessType type)
{
	int mmu = supervisor_mmu_index(env);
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

static unsigned int reset_offset(const struct chip *chip,
				 const struct counter *counter)
{
	unsigned int bit = ctz64(counter->global_bit);

	if (bit < GLOBAL_FIXED_SHIFT)
		return DS_RESET + 8 * bit;
	return (chip->pebs_format == 4 ? DS_FIXED_RESET_4 : DS_FIXED_RESET) +
	       8 * (bit - GLOBAL_FIXED_SHIFT);
}

/* Return true if the buffer calls for an interrupt. */
static bool write_record(struct pmu *pmu, uint64_t counters)
{
	CPUX86State *env = &pmu->cpu->env;
	uint64_t ds_area = pmu->regs.ds_area;
	uint64_t index = load(env, ds_area + DS_INDEX), next;
	struct record record;

	pebs_make_record(&record, pmu, counters);
	next = index + 8 * record.length;
	if (next > load(env, ds_area + DS_MAXIMUM))
		return false;
	for (int i = 0; i < record.length; i++)
		store(env, index + 8 * i, record.words[i]);
	store(env, ds_area + DS_INDEX, next);
	return next >= load(env, ds_area + DS_THRESHOLD);
}

/*
 * Write one record for the armed @counters, and reload them. Return true if the
 * buffer calls for an interrupt.
 */
bool pebs_assist(struct pmu *pmu, uint64_t counters)
{
	struct registers *regs = &pmu->regs;
	bool interrupt = write_record(pmu, counters);

	for (int i = 0; i < regs->nr_running; i++) {
		struct counter *counter = regs->running[i];
		uint64_t reset;

		if (!(counters & counter->global_bit))
			continue;
		reset = load(&pmu->cpu->env,
			     regs->ds_area + reset_offset(&pmu->chip, counter));
		counter->count = extract64(reset, 0, pmu->chip.width);
		counter->armed = false;
	}
	qatomic_and(&regs->status, ~counters);
	if (interrupt)
		qatomic_or(&regs->status, STATUS_PEBS);
	return interrupt;
}

void pebs_access(struct pmu *pmu, struct access *access)
{
	const struct chip *chip = &pmu->chip;
	struct registers *regs = &pmu->regs;

	switch (access->msr) {
	case MSR_PEBS_ENABLE:
		if (chip->pebs_format <= LAST_PEBS_FORMAT)
			access_register(access, &regs->pebs_enable,
					enable_bits(chip));
		break;
	case MSR_PEBS_GROUPS:
		if (chip_has_adaptive_pebs(chip))
			access_register(access, &regs->pebs_groups,
					group_bits(chip));
		break;
	case MSR_LATENCY_THRESHOLD:
		if (chip->pebs_format >= 1)
			access_register(access, &regs->latency_threshold,
					THRESHOLD_BITS);
		break;
	case MSR_DS_AREA:
		access_address(access, &regs->ds_area, 0);
		break;
	}
}
