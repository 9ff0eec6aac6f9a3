// SPDX-License-Identifier: GPL-2.0-only
/*
 * Precise events and load latency: SDM, "Processor Event Based Sampling (PEBS)"
 * for Nehalem.
 *
 * A precise counter's overflow only arms it. The next event has the processor
 * write a record and reload the counter, through the page tables of the moment.
 * With page-table isolation, the one page that all of those map and that we can
 * use is perf's debug store, in the CPU entry area. The records go in its tail,
 * and every stop takes them out and wipes them.
 *
 * There are two modes. For the pebs format the processor reloads the period by
 * itself, and interrupts once for a batch of records. For all other contexts it
 * interrupts for each one, and the record only adds detail to an overflow.
 */
#include <linux/security.h>
#include <asm/cpu_entry_area.h>
#include <asm/cpufeature.h>

#include "pebs_format.h"
#include "units.h"
#include "user.h"

#define CAPABILITY_PEBS_FORMAT GENMASK_ULL(11, 8)
#define FORMAT_NEHALEM	       1

#define ENABLE_LATENCY_SHIFT 32
#define ENABLE_BITS \
	(NHM_ALL_GENERAL | (u64)NHM_ALL_GENERAL << ENABLE_LATENCY_SHIFT)
#define LATENCY_BITS GENMASK_ULL(15, 0)
#define MIN_LATENCY  3

#define STATUS_THRESHOLD BIT_ULL(62)

/* The processor does not work well with fewer events to go. */
#define MIN_EVENTS 2

/* Each counter may add one record before the interrupt arrives. */
#define BATCH	    16
#define MAX_RECORDS (BATCH + NHM_GENERAL)

/*
 * When each record interrupts, a counter is reloaded with minus this. No start
 * value is that low, so the count tells whether there was a record.
 */
#define PARKED BIT_ULL(32)

/* SDM, "PEBS Programming Environment": the fields are 64 bits in any mode. */
struct store {
	u64 branch_trace[4];
	u64 base, index, maximum, threshold;
	u64 resets[NHM_GENERAL];
	struct pfm_pebs_nhm_smpl_entry records[MAX_RECORDS] __aligned(64);
};

struct pebs {
	struct store *store;   /* NULL until this CPU first needs it */
	unsigned long precise; /* the counters that the last stop found */
	struct pfm_precise found[NHM_GENERAL]; /* these for */
};

static DEFINE_PER_CPU(struct pebs, states);

static unsigned long precise_counters(const struct pfm_program *program)
{
	return program->unit_counters & NHM_ALL_GENERAL;
}

static bool sees_kernel(const struct pfm_program *program)
{
	unsigned int n;

	pfm_for_each_reg(n, precise_counters(program))
		if (program->pmcs[n] & SELECT_KERNEL)
			return true;
	return false;
}

/* The context's buffer, if that takes the records as they are. */
static struct pfm_buffer *raw_buffer(const struct pfm_cpu *cpu)
{
	struct pfm_buffer *buffer = cpu->member->ctx->buffer;

	return buffer && buffer->format == &pfm_pebs_format ? buffer : NULL;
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

void pfm_pebs_release(void)
{
	struct pebs *pebs = this_cpu_ptr(&states);

	if (!pebs->store)
		return;
	native_wrmsrq(MSR_IA32_DS_AREA, 0);
	memset(pebs->store, 0, sizeof(*pebs->store));
	pebs->store = NULL;
}

/* The number of events after which counter @n is to be armed. */
static u64 events_to_go(struct pfm_cpu *cpu, unsigned int n, bool raw)
{
	const struct pfm_count *count = &cpu->member->tally->counts[n];
	u64 max = pfm_pmu.counters[n].max_period;
	u64 left = -count->value;

	if (!left || left >= max || pfm_cpu_must_rest(cpu))
		return max;
	if (raw)
		return max_t(u64, left, MIN_EVENTS);
	if (cpu->set->program.silent & BIT(n))
		return max;
	/* Do not stretch the end of a long period, or its record comes late. */
	if (-count->last_reset < pfm_pmu.min_period)
		left = max_t(u64, left, pfm_pmu.min_period);
	/* The period's last event is the one to record. */
	return max_t(u64, left - 1, MIN_EVENTS);
}

void pfm_pebs_start(struct pfm_cpu *cpu)
{
	const struct pfm_program *program = &cpu->set->program;
	struct store *store = open_store(this_cpu_ptr(&states));
	u64 precise = precise_counters(program), latency;
	struct pfm_buffer *raw = raw_buffer(cpu);
	unsigned int n, batch = 1;

	if (raw)
		batch = clamp(pfm_pebs_format_room(raw), 1U, (u32)BATCH);
	/* A record can come just after a stop, and would be another task's. */
	store->index = store->base;
	store->threshold = (unsigned long)&store->records[batch];

	pfm_for_each_reg(n, precise) {
		const struct pfm_counter *counter = &pfm_pmu.counters[n];
		u64 period = raw ? pfm_pebs_format_period(raw, n) : PARKED;

		store->resets[n] = -period & counter->mask;
		cpu->start[n] = -events_to_go(cpu, n, raw) & counter->mask;
		pfm_arch_write(counter, cpu->start[n]);
		pfm_x86_write_pmc(n, program->pmcs[n] & ~SELECT_INTERRUPT);
	}
	pfm_cpu_mark_written(cpu, precise);

	latency = program->pmcs[PMC_PEBS] & precise << ENABLE_LATENCY_SHIFT;
	if (latency)
		pfm_x86_update_msr(MSR_PEBS_LD_LAT_THRESHOLD,
				   max_t(u64, program->pmcs[PMC_LATENCY],
					 MIN_LATENCY));
	native_wrmsrq(MSR_IA32_PEBS_ENABLE, precise | latency);
}

/*
 * A record has the state after its instruction, which for a system call is the
 * kernel's. Returns false if the set may not see this one.
 */
static bool censor(const struct pfm_program *program,
		   struct pfm_pebs_nhm_smpl_entry *record)
{
	if (sees_kernel(program))
		return true;
	if (pfm_x86_is_kernel(record->daddr))
		record->daddr = 0;
	return !pfm_x86_is_kernel(record->ip);
}

/*
 * A record names the counters that were armed, and its own is disarmed after
 * it. A lone counter's may name none.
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

static void tally_one(struct pfm_cpu *cpu, struct pebs *pebs,
		      unsigned int count, unsigned int n)
{
	const struct pfm_program *program = &cpu->set->program;
	const struct pfm_counter *counter = &pfm_pmu.counters[n];
	u64 raw = pfm_arch_read(counter), reset = pebs->store->resets[n];
	struct pfm_pebs_nhm_smpl_entry *record;

	if (raw < reset || raw >= cpu->start[n]) {
		pfm_cpu_add_events(cpu, n,
				   (raw - cpu->start[n]) & counter->mask);
		return;
	}

	/*
	 * Up to the overflow, the recorded event, and those since the reload.
	 */
	pfm_cpu_add_events(cpu, n,
			   (-cpu->start[n] & counter->mask) + 1 + raw - reset);
	record = last_record(pebs->store, count, precise_counters(program), n);
	if (!record || !censor(program, record))
		return;
	pebs->precise |= BIT(n);
	pebs->found[n] = (struct pfm_precise){
		.ip = record->ip,
		.kernel = pfm_x86_is_kernel(record->ip),
		.data_addr = record->daddr,
		.data_source = record->dsrc_enc,
		.data_latency = record->latency,
	};
}

const struct pfm_precise *pfm_arch_precise(unsigned int counter)
{
	struct pebs *pebs = this_cpu_ptr(&states);

	return pebs->precise & BIT(counter) ? &pebs->found[counter] : NULL;
}

/* Here a PMD is just the hardware's count: minus the events still to go. */
static void follow_counter(struct pfm_cpu *cpu, struct pfm_buffer *buffer,
			   unsigned int n, bool reloaded)
{
	const struct pfm_counter *counter = &pfm_pmu.counters[n];
	struct pfm_count *count = &cpu->member->tally->counts[n];
	u64 period = pfm_pebs_format_period(buffer, n);
	u64 raw = pfm_arch_read(counter), left = -raw & counter->mask;
	bool overdue = raw <= counter->mask >> 1; /* armed, until this stop */

	if (reloaded) {
		count->value = -left;
		count->last_reset = -period;
	} else {
		u64 events = (raw - cpu->start[n]) & counter->mask;

		/* A rest, or MIN_EVENTS, may have put off the overflow. */
		overdue |=
			check_add_overflow(count->value, events, &count->value);
	}
	/* The period is over, but has no record yet: have it overflow again. */
	if (overdue)
		count->value = U64_MAX;

	/*
	 * A full buffer is these counters' overflow. The restart resets them.
	 */
	if (buffer->full) {
		count->value = left <= period ? period - left : 0;
		cpu->overflowed |= BIT(n);
	}
}

static void pass_on(struct pfm_cpu *cpu, struct pfm_buffer *buffer,
		    struct store *store, unsigned int count)
{
	const struct pfm_program *program = &cpu->set->program;
	unsigned long precise = precise_counters(program);
	unsigned int n;

	for (unsigned int i = 0; i < count; i++) {
		if (!buffer->full && censor(program, &store->records[i]))
			pfm_pebs_format_add(buffer, &store->records[i]);
		else
			atomic64_inc(&cpu->member->ctx->limits.missed);
	}
	pfm_for_each_reg(n, precise)
		follow_counter(cpu, buffer, n,
			       last_record(store, count, precise, n));
}

void pfm_pebs_stop(struct pfm_cpu *cpu)
{
	unsigned long precise = precise_counters(&cpu->set->program);
	struct pebs *pebs = this_cpu_ptr(&states);
	struct pfm_buffer *raw = raw_buffer(cpu);
	struct store *store = pebs->store;
	unsigned int n, count;

	native_wrmsrq(MSR_IA32_PEBS_ENABLE, 0);
	native_wrmsrq(MSR_CORE_PERF_GLOBAL_OVF_CTRL,
		      precise | STATUS_THRESHOLD);
	count = (u32)(store->index - store->base) / sizeof(store->records[0]);
	if (store->index >= store->threshold)
		cpu->owed = true;

	pebs->precise = 0;
	if (raw) {
		pass_on(cpu, raw, store, count);
	} else {
		pfm_for_each_reg(n, precise)
			tally_one(cpu, pebs, count, n);
	}
	memset(store->records, 0, count * sizeof(store->records[0]));
}

void pfm_pebs_prepare(struct pfm_program *program)
{
	unsigned long precise = program->pmcs[PMC_PEBS] & program->counters &
				NHM_ALL_GENERAL;

	if (!precise)
		return;
	program->units |= UNIT_PEBS;
	program->counters &= ~precise;
	program->unit_counters |= precise;
}

const char *pfm_pebs_unsupported(unsigned int pmc, u64 value)
{
	if (pmc == PMC_PEBS && value >> ENABLE_LATENCY_SHIFT & ~value)
		return "load latency needs the counter's PEBS bit too";
	if (pmc == PMC_LATENCY && value && value < MIN_LATENCY)
		return "the latency threshold must be at least 3";
	return NULL;
}

/* The records would show what is in the kernel's registers. */
int pfm_pebs_check(struct pfm_file *f, const struct pfm_program *program)
{
	if (sees_kernel(program) && security_locked_down(LOCKDOWN_PERF))
		return pfm_refuse(
			&f->reason, -EPERM,
			"the kernel's lockdown forbids PEBS in kernel mode");
	return 0;
}

void __init pfm_pebs_detect(void)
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

	/* Without that option, the kernel does not map the debug store. */
	if (!IS_ENABLED(CONFIG_CPU_SUP_INTEL) ||
	    !boot_cpu_has(X86_FEATURE_PEBS) ||
	    !boot_cpu_has(X86_FEATURE_DTES64) ||
	    FIELD_GET(CAPABILITY_PEBS_FORMAT, pfm_intel_capabilities()) !=
		    FORMAT_NEHALEM ||
	    !pfm_x86_msr_works(threshold.addr, BIT(15)))
		return;

	pfm_x86_add_pmc(PMC_PEBS, &enable);
	pfm_x86_add_pmc(PMC_LATENCY, &threshold);
	pfm_format_add(&pfm_pebs_format);
}
