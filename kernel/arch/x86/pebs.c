// SPDX-License-Identifier: GPL-2.0-only
/*
 * Precise events and load latency: SDM, "Processor Event Based Sampling (PEBS)"
 * for Nehalem.
 *
 * The overflow of a precise counter only arms it. At the next event, the
 * processor writes a record and reloads the counter. It does both through the
 * page tables of the moment, which under page-table isolation may be the
 * user's. The one page that those always map, and that we can use, is perf's
 * debug store in the CPU entry area. So the records go in the rest of that
 * page, and every stop takes them out and wipes them. In a guest, the page
 * tables of the moment are the guest's, so the unit must never run there.
 *
 * There are two modes. With the pebs format, the processor reloads the period
 * by itself and interrupts once for a batch of records, which go into the
 * buffer as they are. In any other context it interrupts for each record, and
 * that only adds detail to the sample of an ordinary overflow.
 */
#include <linux/security.h>
#include <asm/cpu_entry_area.h>
#include <asm/cpufeature.h>

#include "base/limits.h"
#include "base/reason.h"
#include "base/sample.h"
#include "intel.h"
#include "msr.h"
#include "pebs_format.h"
#include "units.h"

#define PMC_ENABLE  17
#define PMC_LATENCY 18

#define CAPABILITY_PEBS_FORMAT GENMASK_ULL(11, 8)
#define FORMAT_NEHALEM	       1

/*
 * PEBS_ENABLE has a bit to make each counter precise, and one for load latency.
 */
#define ENABLE_PRECISE	     GENMASK_ULL(PEBS_COUNTERS - 1, 0)
#define ENABLE_LATENCY_SHIFT 32
#define ENABLE_BITS	     (ENABLE_PRECISE | ENABLE_PRECISE << ENABLE_LATENCY_SHIFT)

#define LATENCY_BITS GENMASK_ULL(15, 0)
#define MIN_LATENCY  3

/*
 * This bit of the global status says that the records have reached the
 * threshold.
 */
#define STATUS_THRESHOLD BIT_ULL(62)

/*
 * The processor does not work well if a counter starts closer to its overflow.
 */
#define MIN_EVENTS 2

/*
 * After a batch, each counter may add one more record before the interrupt
 * arrives.
 */
#define BATCH	    16
#define MAX_RECORDS (BATCH + PEBS_COUNTERS)

/*
 * When every record interrupts, this is the period that the processor reloads.
 * It is longer than any that a counter starts with. So the counter's value at
 * the stop tells whether it has written a record.
 */
#define IDLE_PERIOD BIT_ULL(32)

/*
 * The fields have 64 bits in every mode: SDM, "PEBS Programming Environment".
 */
struct store {
	u64 branch_trace[4];
	u64 base;
	u64 index;
	u64 maximum;
	u64 threshold;
	u64 resets[PEBS_COUNTERS];
	struct pfm_pebs_nhm_smpl_entry records[MAX_RECORDS] __aligned(64);
};

/**
 * struct pebs - one CPU's state
 * @store: its debug store, or NULL until it first needs that
 * @recorded: the counters for which the last stop found a record
 * @found: what each of those records said
 */
struct pebs {
	struct store *store;
	unsigned long recorded;
	struct pfm_precise found[PEBS_COUNTERS];
};

static DEFINE_PER_CPU(struct pebs, states);

static unsigned long precise_counters(const struct pfm_program *program)
{
	return program->unit_counters & ENABLE_PRECISE;
}

static bool counts_kernel(const struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_bit(n, precise_counters(program))
		if (program->pmcs[n] & SELECT_KERNEL)
			return true;
	return false;
}

static bool has_pebs_format(const struct pfm_run *run)
{
	return run->buffer && run->buffer->format == &pfm_pebs_format;
}

static struct store *open_store(struct pebs *pebs)
{
	struct store *store = pebs->store;

	BUILD_BUG_ON(sizeof(*store) > PAGE_SIZE);
	if (store)
		return store;

	store = (void *)&get_cpu_entry_area(smp_processor_id())->cpu_debug_store;
	memset(store, 0, sizeof(*store));
	store->base = (unsigned long)store->records;
	store->maximum = (unsigned long)&store->records[MAX_RECORDS];
	native_wrmsrq(MSR_IA32_DS_AREA, (unsigned long)store);
	pebs->store = store;
	return store;
}

static void pebs_release_cpu(void)
{
	struct pebs *pebs = this_cpu_ptr(&states);

	if (!pebs->store)
		return;
	native_wrmsrq(MSR_IA32_DS_AREA, 0);
	memset(pebs->store, 0, sizeof(*pebs->store));
	pebs->store = NULL;
}

/* Return the number of events after which counter @n is to be armed. */
static u64 events_until_armed(struct pfm_run *run, unsigned int n)
{
	u64 max = pfm_pmu.counters[n].max_period;
	u64 left = run->counters[n].left;

	if (!left || left >= max)
		return max;
	if (run->throttled) {
		pfm_limit_applied(run->limits, PFM_LIMIT_RATE);
		return max;
	}
	if (has_pebs_format(run))
		return max_t(u64, left, MIN_EVENTS);
	if (run->program->silent & BIT(n))
		return max;
	/*
	 * Only a period that is too short as a whole is stretched. Stretching
	 * the remainder of a longer one would make its record late.
	 */
	if (run->counters[n].period < pfm_pmu.min_period)
		left = max_t(u64, left, pfm_pmu.min_period);
	/*
	 * The event to record is the period's last, so arm one event earlier.
	 */
	return max_t(u64, left - 1, MIN_EVENTS);
}

static void pebs_start(struct pfm_run *run)
{
	const struct pfm_program *program = run->program;
	struct store *store = open_store(this_cpu_ptr(&states));
	u64 precise = precise_counters(program), latency;
	bool batched = has_pebs_format(run);
	unsigned int n, batch = 1;

	if (batched)
		batch = clamp(pfm_pebs_format_room(run->buffer), 1U,
			      (u32)BATCH);
	/*
	 * Drop any record that came just after the last stop. It is another
	 * task's.
	 */
	store->index = store->base;
	store->threshold = (unsigned long)&store->records[batch];

	pfm_for_each_bit(n, precise) {
		const struct pfm_counter *counter = &pfm_pmu.counters[n];
		u64 period = batched ? pfm_pebs_format_period(run->buffer, n) :
				       IDLE_PERIOD;

		store->resets[n] = -period & counter->mask;
		run->counters[n].start = -events_until_armed(run, n) &
					 counter->mask;
		pfm_arch_write(counter, run->counters[n].start);
		pfm_x86_write_pmc(n, program->pmcs[n] & ~SELECT_INTERRUPT);
	}

	latency = program->pmcs[PMC_ENABLE] & precise << ENABLE_LATENCY_SHIFT;
	if (latency)
		pfm_x86_update_msr(MSR_PEBS_LD_LAT_THRESHOLD,
				   max_t(u64, program->pmcs[PMC_LATENCY],
					 MIN_LATENCY));
	native_wrmsrq(MSR_IA32_PEBS_ENABLE, precise | latency);
}

/*
 * A record holds the state after its instruction. After a system call, that is
 * the kernel's state. Remove what @program may not see, or return false if it
 * may not see the record at all.
 */
static bool hide_kernel(const struct pfm_program *program,
			struct pfm_pebs_nhm_smpl_entry *record)
{
	if (counts_kernel(program))
		return true;
	if (pfm_x86_is_kernel(record->daddr))
		record->daddr = 0;
	return !pfm_x86_is_kernel(record->ip);
}

/*
 * Return counter @n's newest record among the first @count, or NULL. A record
 * names all the counters that were armed at the time. A counter is disarmed by
 * its own record, so that is the last one to name it. If there is only one
 * precise counter, its records may name none.
 */
static struct pfm_pebs_nhm_smpl_entry *last_record(struct store *store,
						   unsigned int count,
						   unsigned long precise,
						   unsigned int n)
{
	while (count--)
		if (precise == BIT(n) ||
		    store->records[count].ia32_perf_global_status & BIT(n))
			return &store->records[count];
	return NULL;
}

/*
 * Read counter @n, whose every record interrupts, and keep its record if it has
 * one.
 */
static void read_counter(struct pfm_run *run, struct pebs *pebs,
			 unsigned int count, unsigned int n)
{
	const struct pfm_counter *counter = &pfm_pmu.counters[n];
	u64 raw = pfm_arch_read(counter), reset = pebs->store->resets[n];
	struct pfm_run_counter *state = &run->counters[n];
	struct pfm_pebs_nhm_smpl_entry *record;

	if (raw < reset || raw >= state->start) {
		state->events = (raw - state->start) & counter->mask;
		return;
	}

	/*
	 * Add the events up to the overflow, the recorded one, and those after
	 * it.
	 */
	state->events = (-state->start & counter->mask) + 1 + raw - reset;
	record = last_record(pebs->store, count, precise_counters(run->program),
			     n);
	if (!record || !hide_kernel(run->program, record))
		return;
	pebs->recorded |= BIT(n);
	pebs->found[n] = (struct pfm_precise){
		.ip = record->ip,
		.kernel = pfm_x86_is_kernel(record->ip),
		.data_addr = record->daddr,
		.data_source = record->dsrc_enc,
		.data_latency = record->latency,
	};
}

/*
 * The record's address replaces that of the interrupt, which came a little
 * later.
 */
static void pebs_annotate(struct pfm_sample *sample)
{
	struct pebs *pebs = this_cpu_ptr(&states);

	if (!(pebs->recorded & BIT(sample->counter)))
		return;
	sample->precise = &pebs->found[sample->counter];
	sample->place.ip = sample->precise->ip;
	sample->place.kernel = sample->precise->kernel;
	if (!sample->place.kernel)
		sample->kernel_regs = NULL;
}

/*
 * With the pebs format, the processor runs the periods, so a PMD just follows
 * the hardware. @recorded says whether counter @n has written a record since
 * the start.
 */
static void follow_counter(struct pfm_run *run, unsigned int n, bool recorded)
{
	const struct pfm_counter *counter = &pfm_pmu.counters[n];
	struct pfm_run_counter *state = &run->counters[n];
	u64 period = pfm_pebs_format_period(run->buffer, n);
	u64 raw = pfm_arch_read(counter), left = -raw & counter->mask;
	/*
	 * A counter that has wrapped was armed, and waiting for its next event.
	 */
	bool overdue = raw <= counter->mask >> 1;

	run->reloaded |= BIT(n);
	if (recorded) {
		state->left = left;
		state->period = period;
	} else {
		u64 events = (raw - state->start) & counter->mask;

		/* Throttling, or MIN_EVENTS, may have put the overflow off. */
		overdue |= state->left && events >= state->left;
		state->left -= events;
	}
	/*
	 * The period is over but has no record yet, and this stop has disarmed
	 * the counter. Have it overflow again at once, or that record would be
	 * lost.
	 */
	if (overdue)
		state->left = 1;

	/*
	 * A full buffer counts as an overflow, so that the restart resets the
	 * counter.
	 */
	if (run->buffer->full) {
		state->left = 0;
		state->events = left <= period ? period - left : 0;
		run->overflowed |= BIT(n);
	}
}

/* Move the store's first @count records to a buffer of the pebs format. */
static void drain(struct pfm_run *run, struct store *store, unsigned int count)
{
	unsigned long precise = precise_counters(run->program);
	unsigned int n;

	for (unsigned int i = 0; i < count; i++) {
		if (!run->buffer->full &&
		    hide_kernel(run->program, &store->records[i]))
			pfm_pebs_format_add(run->buffer, &store->records[i]);
		else
			atomic64_inc(&run->limits->missed);
	}
	pfm_for_each_bit(n, precise)
		follow_counter(run, n, last_record(store, count, precise, n));
}

static void pebs_stop(struct pfm_run *run)
{
	unsigned long precise = precise_counters(run->program);
	struct pebs *pebs = this_cpu_ptr(&states);
	struct store *store = pebs->store;
	unsigned int n, count;

	native_wrmsrq(MSR_IA32_PEBS_ENABLE, 0);
	native_wrmsrq(MSR_CORE_PERF_GLOBAL_OVF_CTRL,
		      precise | STATUS_THRESHOLD);
	count = (u32)(store->index - store->base) / sizeof(store->records[0]);
	if (store->index >= store->threshold)
		run->nmi_pending = true;

	pebs->recorded = 0;
	if (has_pebs_format(run)) {
		drain(run, store, count);
	} else {
		pfm_for_each_bit(n, precise)
			read_counter(run, pebs, count, n);
	}
	memset(store->records, 0, count * sizeof(store->records[0]));
}

/* The unit takes over each running counter that is to be precise. */
static bool pebs_prepare(struct pfm_program *program)
{
	unsigned long precise = program->pmcs[PMC_ENABLE] & program->counters &
				ENABLE_PRECISE;

	program->counters &= ~precise;
	program->unit_counters |= precise;
	return precise;
}

static const char *pebs_unsupported(unsigned int pmc, u64 value, u32 flags,
				    const struct pfm_program *program)
{
	if (pmc == PMC_ENABLE && value >> ENABLE_LATENCY_SHIFT & ~value)
		return "load latency needs the counter's PEBS bit too";
	if (pmc == PMC_LATENCY && value && value < MIN_LATENCY)
		return "the latency threshold must be at least 3";
	return NULL;
}

/*
 * Lockdown hides the kernel's registers even from root, and records would show
 * them.
 */
static int pebs_check(const struct pfm_program *program, struct pfm_reason *why)
{
	if (counts_kernel(program) && security_locked_down(LOCKDOWN_PERF))
		return pfm_refuse(
			why, -EPERM,
			"the kernel's lockdown forbids PEBS in kernel mode");
	return 0;
}

static const struct pfm_unit pebs_unit __initconst = {
	.name = "PEBS unit",
	.scope = PFM_SCOPE_CPU,
	.format = &pfm_pebs_format,
	.host_only = true,
	.unsupported = pebs_unsupported,
	.prepare = pebs_prepare,
	.check = pebs_check,
	.start = pebs_start,
	.stop = pebs_stop,
	.annotate = pebs_annotate,
	.release_cpu = pebs_release_cpu,
};

const struct pfm_unit *__init pfm_pebs_detect(void)
{
	static const struct pfm_reg enable __initconst = {
		.name = "PEBS_ENABLE",
		.role = PFM_ROLE_PEBS_ENABLE,
		.addr = MSR_IA32_PEBS_ENABLE,
		.reserved = ~ENABLE_BITS,
	};
	static const struct pfm_reg threshold __initconst = {
		.name = "PEBS_LD_LAT",
		.role = PFM_ROLE_LOAD_LATENCY,
		.addr = MSR_PEBS_LD_LAT_THRESHOLD,
		.reserved = ~LATENCY_BITS,
	};

	/*
	 * Without CONFIG_CPU_SUP_INTEL, the kernel does not map the debug
	 * store.
	 */
	if (!IS_ENABLED(CONFIG_CPU_SUP_INTEL) || pfm_x86.uarch == UARCH_OTHER ||
	    !boot_cpu_has(X86_FEATURE_PEBS) ||
	    !boot_cpu_has(X86_FEATURE_DTES64) ||
	    FIELD_GET(CAPABILITY_PEBS_FORMAT, pfm_intel_capabilities()) !=
		    FORMAT_NEHALEM ||
	    !pfm_x86_msr_works(threshold.addr, BIT(15)))
		return NULL;

	pfm_pmu_add_pmc(PMC_ENABLE, &enable);
	pfm_pmu_add_pmc(PMC_LATENCY, &threshold);
	return &pebs_unit;
}
