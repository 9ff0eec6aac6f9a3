// SPDX-License-Identifier: GPL-2.0-only
/*
 * The processor reads the store and writes records through the page tables of
 * the moment, which under page-table isolation may be the user's. The one page
 * that those always map, and that we can use, is perf's debug store in the CPU
 * entry area. So the records go in the rest of that page.
 *
 * Where perf cannot be kept out, it may set up its own store at any time. It
 * then zeroes the page, and points the processor at its start. So ours lies
 * further on, each run sets it up anew, and nothing that is read back from it
 * is trusted as an address.
 */
#include <asm/cpu_entry_area.h>

#include "msr.h"
#include "pebs_store.h"

/*
 * The fields have 64 bits in every mode: SDM, "PEBS Programming Environment".
 * The resets of the general counters come first, and then the fixed ones'.
 */
struct store {
	u64 branch_trace[4];
	u64 base;
	u64 index;
	u64 maximum;
	u64 threshold;
	u64 resets[];
};

#define FEW_GENERAL_RESETS  8
#define MANY_GENERAL_RESETS 32
#define FIXED_RESETS	    16

#define SMALL_STORE_SIZE \
	(sizeof(struct store) + FEW_GENERAL_RESETS * sizeof(u64))
#define LARGE_STORE_SIZE        \
	(sizeof(struct store) + \
	 (MANY_GENERAL_RESETS + FIXED_RESETS) * sizeof(u64))

/* These bits of PEBS_DATA_CFG choose the groups of an adaptive record. */
#define GROUP_MEMORY	BIT_ULL(0)
#define GROUP_REGISTERS BIT_ULL(1)

/* This is an adaptive record with both: SDM, "Adaptive PEBS". */
struct adaptive {
	u64 header, event_ip, counters, tsc;
	u64 address, source, latency, transaction;
	u64 flags, ip, ax, cx, dx, bx, sp, bp, si, di, r8_to_r15[8];
};

/* The older formats have each been an extension of the last. */
static const u8 record_sizes[] = {
	[PEBS_CORE2] = sizeof(struct pfm_pebs_core_smpl_entry),
	[PEBS_NEHALEM] = sizeof(struct pfm_pebs_nhm_smpl_entry),
	[PEBS_HASWELL] = offsetof(struct pfm_pebs_exact_smpl_entry, tsc),
	[PEBS_SKYLAKE] = sizeof(struct pfm_pebs_exact_smpl_entry),
};

/**
 * struct state - one CPU's use of its store
 * @store: the store, or NULL until it is first needed
 * @records: where the records start
 * @record_size: the bytes in each, in this run
 * @capacity: how many of them have room
 * @batch: how many of them make the processor interrupt
 * @groups: what PEBS_DATA_CFG holds
 * @old_groups: what it held before. perf assumes that it still does
 * @old_store: what DS_AREA held before
 */
struct state {
	struct store *store;
	void *records;
	unsigned int record_size;
	unsigned int capacity;
	unsigned int batch;
	u64 groups;
	u64 old_groups;
	u64 old_store;
};

static DEFINE_PER_CPU(struct state, states);

/* Return the bytes from @address to the end of the store's page. */
static size_t room_from(const void *address)
{
	return PAGE_SIZE - offset_in_page(address);
}

static void point_processor_at(struct state *state)
{
	u64 old = native_rdmsrq(MSR_IA32_DS_AREA);

	if (old == (unsigned long)state->store)
		return;
	state->old_store = old;
	native_wrmsrq(MSR_IA32_DS_AREA, (unsigned long)state->store);
}

static void open_store(struct state *state)
{
	void *place = &get_cpu_entry_area(smp_processor_id())->cpu_debug_store;

	if (pfm_pmu.perf_intrudes)
		place += LARGE_STORE_SIZE;
	memset(place, 0, room_from(place));
	state->store = place;
	state->records = place + (pfm_pebs_is_adaptive() ? LARGE_STORE_SIZE :
							   SMALL_STORE_SIZE);
	state->old_store = 0;
	if (pfm_pebs_is_adaptive()) {
		state->groups = native_rdmsrq(MSR_PEBS_DATA_CFG);
		state->old_groups = state->groups;
	}
	point_processor_at(state);
}

static void choose_groups(struct state *state, u64 groups)
{
	if (state->groups != groups)
		native_wrmsrq(MSR_PEBS_DATA_CFG, groups);
	state->groups = groups;
}

/* Wipe the store, and leave the registers as they were found. */
void pfm_store_release(void)
{
	struct state *state = this_cpu_ptr(&states);

	if (!state->store)
		return;
	if (native_rdmsrq(MSR_IA32_DS_AREA) == (unsigned long)state->store)
		native_wrmsrq(MSR_IA32_DS_AREA, state->old_store);
	choose_groups(state, state->old_groups);
	memset(state->store, 0, room_from(state->store));
	state->store = NULL;
}

/**
 * pfm_store_begin() - get the store ready for a run
 * @with_registers: true if the records must have the general registers
 * @batch: the most records to wait for, before the processor interrupts
 * @counters: the precise counters. Each may add one more record before that
 *	interrupt arrives
 *
 * This drops any record that came just after the last run. It is another task's.
 */
void pfm_store_begin(bool with_registers, unsigned int batch,
		     unsigned long counters)
{
	struct state *state = this_cpu_ptr(&states);
	struct store *store;

	if (!state->store)
		open_store(state);
	else if (pfm_pmu.perf_intrudes)
		point_processor_at(state);

	if (!pfm_pebs_is_adaptive()) {
		state->record_size = record_sizes[pfm_pebs.format];
	} else if (with_registers) {
		choose_groups(state, GROUP_MEMORY | GROUP_REGISTERS);
		state->record_size = sizeof(struct adaptive);
	} else {
		choose_groups(state, GROUP_MEMORY);
		state->record_size = offsetof(struct adaptive, flags);
	}
	state->capacity = room_from(state->records) / state->record_size;
	state->batch =
		max(min_t(int, batch, state->capacity - hweight_long(counters)),
		    1);

	store = state->store;
	store->base = (unsigned long)state->records;
	store->index = store->base;
	store->maximum = store->base + state->capacity * state->record_size;
	store->threshold = store->base + state->batch * state->record_size;
}

/* Have the processor give a counter this @value after each of its records. */
void pfm_store_set_reset(unsigned int counter, u64 value)
{
	unsigned int n = pfm_pmu.counters[counter].pmd;

	if (n >= PMD_FIXED)
		n += (pfm_pebs.format == PEBS_ADAPTIVE ? FEW_GENERAL_RESETS :
							 MANY_GENERAL_RESETS) -
		     PMD_FIXED;
	__this_cpu_read(states.store)->resets[n] = value;
}

/* Return the number of records, and say whether they have caused an interrupt. */
unsigned int pfm_store_count(bool *interrupted)
{
	const struct state *state = this_cpu_ptr(&states);
	u64 bytes =
		READ_ONCE(state->store->index) - (unsigned long)state->records;
	unsigned int count = 0;

	if (bytes <= room_from(state->records))
		count = (u32)bytes / state->record_size;
	*interrupted = count >= state->batch;
	return count;
}

static void convert(const struct adaptive *from, bool with_registers,
		    struct pfm_pebs_exact_smpl_entry *to)
{
	struct pfm_pebs_nhm_smpl_entry *nhm = &to->nhm;

	to->event_ip = from->event_ip;
	to->transaction = from->transaction;
	to->tsc = from->tsc;
	nhm->ia32_perf_global_status = from->counters;
	nhm->daddr = from->address;
	nhm->dsrc_enc = from->source;
	nhm->latency = from->latency;
	if (!with_registers)
		return;

	nhm->eflags = from->flags;
	nhm->ip = from->ip;
	nhm->eax = from->ax;
	nhm->ebx = from->bx;
	nhm->ecx = from->cx;
	nhm->edx = from->dx;
	nhm->esi = from->si;
	nhm->edi = from->di;
	nhm->ebp = from->bp;
	nhm->esp = from->sp;
	nhm->r8 = from->r8_to_r15[0];
	nhm->r9 = from->r8_to_r15[1];
	nhm->r10 = from->r8_to_r15[2];
	nhm->r11 = from->r8_to_r15[3];
	nhm->r12 = from->r8_to_r15[4];
	nhm->r13 = from->r8_to_r15[5];
	nhm->r14 = from->r8_to_r15[6];
	nhm->r15 = from->r8_to_r15[7];
}

/* Copy out the @nth record, whatever its format. Fields that it lacks are 0. */
void pfm_store_read(unsigned int n, struct pfm_pebs_exact_smpl_entry *record)
{
	const struct state *state = this_cpu_ptr(&states);
	const void *raw = state->records + n * state->record_size;

	*record = (struct pfm_pebs_exact_smpl_entry){};
	if (pfm_pebs_is_adaptive())
		convert(raw, state->groups & GROUP_REGISTERS, record);
	else
		memcpy(record, raw, state->record_size);
}

/* Wipe the first @count records. The page is mapped while any task runs. */
void pfm_store_wipe(unsigned int count)
{
	const struct state *state = this_cpu_ptr(&states);

	memset(state->records, 0, count * state->record_size);
}
