// SPDX-License-Identifier: GPL-2.0-only
/*
 * Precise events, loads and stores: SDM, "Processor Event Based Sampling
 * (PEBS)".
 *
 * The overflow of a precise counter only arms it. At the next event, the
 * processor writes a record to the debug store and reloads the counter. Every
 * stop takes the records out and wipes them. In a guest they would go through
 * the guest's page tables, so the unit must never run there.
 *
 * There are two modes. With one of the unit's own formats, the processor
 * reloads the period by itself and interrupts once for a batch of records,
 * which go into the buffer whole. In any other context it interrupts for each
 * record, and that only adds detail to the sample of an ordinary overflow.
 */
#include <linux/security.h>

#include "base/limits.h"
#include "base/reason.h"
#include "errata.h"
#include "intel_events.h"
#include "msr.h"
#include "pebs_format.h"
#include "pebs_record.h"
#include "pebs_store.h"
#include "precise.h"
#include "units.h"

#define MIN_LATENCY 3

/* These ask for adaptive records. The second is for fixed counter 0. */
#define SELECT_ADAPTIVE BIT_ULL(34)
#define FIXED_ADAPTIVE	BIT_ULL(32)

/*
 * This bit of the global status says that the records have reached the
 * threshold.
 */
#define STATUS_THRESHOLD BIT_ULL(62)

/*
 * The processor does not work well if a counter starts closer to its overflow.
 */
#define MIN_EVENTS 2
/* Nor with shorter periods than this, on a counter that records promptly. */
#define MIN_PROMPT_PERIOD 128

#define BATCH 16

/*
 * When every record interrupts, this is the period that the processor reloads.
 * It is longer than any that a counter then starts with. So the counter's value
 * at the stop tells whether it has written a record.
 */
#define IDLE_PERIOD BIT_ULL(32)
#define MAX_START   S32_MAX

/**
 * struct findings - what the last stop on one CPU found
 * @recorded: the counters for which it found a record
 * @of: what each of those records said
 */
struct findings {
	unsigned long recorded;
	struct pfm_precise of[PFM_MAX_CORE_COUNTERS];
};

static struct findings __percpu *findings __ro_after_init;

/* Return the events from an overflow of counter @n to its record: 0 or 1. */
static unsigned int lag_of(const struct pfm_program *program, unsigned int n)
{
	return !(pfm_pebs_kind(program)->prompt & BIT(n) &&
		 pfm_intel_is_precise(pfm_cores[program->kind],
				      pfm_intel_event_of(program, n)));
}

static bool is_batched(const struct pfm_run *run)
{
	return run->buffer && (run->buffer->format == &pfm_pebs_format ||
			       run->buffer->format == &pfm_pebs_core_format);
}

static u64 min_period(const struct pfm_program *program, unsigned int n)
{
	return lag_of(program, n) ? pfm_pmu.min_period : MIN_PROMPT_PERIOD;
}

/* Return the period with which the processor is to reload counter @n. */
static u64 reload_period(struct pfm_run *run, unsigned int n)
{
	const struct pfm_counter *counter = &pfm_pmu.counters[n];
	u64 period, least;

	if (!is_batched(run))
		return IDLE_PERIOD;
	period = pfm_pebs_format_period(run->buffer, counter->pmd) ?:
			 run->counters[n].period;
	if (!period || period > counter->max_period)
		return counter->max_period;
	least = max(pfm_intel_safe_period(run->program, n, period),
		    min_period(run->program, n));
	if (period >= least)
		return period;
	pfm_limit_applied(run->limits, PFM_LIMIT_PERIOD);
	return least;
}

/* Return the number of events after which counter @n is to overflow. */
static u64 first_period(struct pfm_run *run, unsigned int n)
{
	const struct pfm_program *program = run->program;
	u64 max = pfm_pmu.counters[n].max_period;
	u64 left = run->counters[n].left;

	if (!is_batched(run))
		max = min_t(u64, max,
			    round_down(MAX_START, pfm_pmu.period_step));
	if (!left || left >= max)
		return max;
	if (run->throttled) {
		pfm_limit_applied(run->limits, PFM_LIMIT_RATE);
		return max;
	}
	if (!is_batched(run)) {
		if (program->silent & BIT(n))
			return max;
		/*
		 * Only a period that is too short as a whole is stretched.
		 * Stretching the remainder of a longer one would make its
		 * record late.
		 */
		if (run->counters[n].period < min_period(program, n))
			left = max(left, min_period(program, n));
		/* The event to record is the period's last. */
		left -= lag_of(program, n);
	}
	return pfm_intel_safe_period(program, n, max_t(u64, left, MIN_EVENTS));
}

/* Make these counters write the right records, and not interrupt by themselves. */
static void adapt_controls(const struct pfm_program *program,
			   unsigned long precise)
{
	u64 adaptive = pfm_pebs_is_adaptive() ? SELECT_ADAPTIVE : 0;
	u64 fixed = __this_cpu_read(pfm_x86_shadow[PMC_FIXED]);
	unsigned int n;

	pfm_for_each_bit(n, precise & pfm_x86.general)
		pfm_x86_write_pmc(n, (program->pmcs[n] & ~SELECT_INTERRUPT) |
					     adaptive);
	if (precise & ~pfm_x86.general)
		pfm_x86_write_fixed(
			(fixed &
			 ~pfm_x86_fixed_fields(precise, FIXED_INTERRUPT)) |
			pfm_x86_fixed_fields(precise, FIXED_ADAPTIVE));
}

static void pebs_start(struct pfm_run *run)
{
	const struct pfm_program *program = run->program;
	unsigned long precise = pfm_pebs_counters(program);
	u64 enable = pfm_x86_global_bits(precise), extras = 0;
	bool batched = is_batched(run);
	unsigned int n;

	pfm_store_begin(batched,
			batched ? min_t(u32, pfm_pebs_format_room(run->buffer),
					BATCH) :
				  1,
			precise);
	pfm_for_each_bit(n, precise) {
		const struct pfm_counter *counter = &pfm_pmu.counters[n];

		pfm_store_set_reset(n, -reload_period(run, n) & counter->mask);
		run->counters[n].start = -first_period(run, n) & counter->mask;
		pfm_arch_write(counter, run->counters[n].start);
	}
	adapt_controls(program, precise);

	if (!pfm_pebs_is_adaptive())
		extras = program->pmcs[PMC_PEBS_ENABLE] &
			 (enable << ENABLE_LATENCY_SHIFT | ENABLE_STORES);
	if (pfm_pebs_kind(program)->has_threshold &&
	    (extras || pfm_pebs_memory_counters(program)))
		pfm_x86_update_msr(MSR_PEBS_LD_LAT_THRESHOLD,
				   max_t(u64, program->pmcs[PMC_LATENCY],
					 MIN_LATENCY));
	native_wrmsrq(MSR_IA32_PEBS_ENABLE, enable | extras);
}

/* Read a counter whose every record interrupts. Return true if it wrote one. */
static bool read_counter(struct pfm_run *run, unsigned int n)
{
	const struct pfm_counter *counter = &pfm_pmu.counters[n];
	u64 raw = pfm_arch_read(counter), reset = -IDLE_PERIOD & counter->mask;
	struct pfm_run_counter *state = &run->counters[n];

	if (raw < reset || raw >= state->start) {
		state->events = (raw - state->start) & counter->mask;
		return false;
	}
	/* Add the events up to the overflow, up to the record, and after it. */
	state->events = (-state->start & counter->mask) +
			lag_of(run->program, n) + raw - reset;
	return true;
}

/*
 * Read the counters, and keep the record of each that has one. Before Skylake,
 * a record names all the counters that were armed at the time. A counter is
 * disarmed by its own record, so that is the last one to name it.
 */
static void read_counters(struct pfm_run *run, unsigned long precise,
			  unsigned int count)
{
	struct findings *found = this_cpu_ptr(findings);
	struct pfm_pebs_exact_smpl_entry record;
	unsigned long wanted = 0;
	unsigned int n;

	pfm_for_each_bit(n, precise)
		if (read_counter(run, n))
			wanted |= BIT(n);
	while (wanted && count--) {
		unsigned long named;

		pfm_store_read(count, &record);
		named = pfm_pebs_named_by(run->program, precise, &record) &
			wanted;
		wanted &= ~named;
		if (!named || !pfm_pebs_censor(run->program, named, &record))
			continue;
		found->recorded |= named;
		pfm_for_each_bit(n, named)
			found->of[n] =
				pfm_pebs_summarize(run->program, &record);
	}
}

static void pebs_annotate(struct pfm_sample *sample)
{
	const struct findings *found = this_cpu_ptr(findings);

	if (found->recorded & BIT(sample->counter))
		pfm_x86_make_precise(sample, &found->of[sample->counter]);
}

/*
 * In batches the processor runs the periods, so a PMD just follows the
 * hardware. @recorded says whether counter @n has written a record since the
 * start.
 */
static void follow_counter(struct pfm_run *run, unsigned int n, bool recorded)
{
	const struct pfm_counter *counter = &pfm_pmu.counters[n];
	struct pfm_run_counter *state = &run->counters[n];
	u64 raw = pfm_arch_read(counter), left = -raw & counter->mask;
	u64 period = reload_period(run, n);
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

/* Move the store's first @count records to a buffer of the unit's own format. */
static void drain(struct pfm_run *run, unsigned long precise,
		  unsigned int count)
{
	struct pfm_pebs_exact_smpl_entry record;
	unsigned long recorded = 0;
	unsigned int n;

	for (unsigned int i = 0; i < count; i++) {
		unsigned long named;

		pfm_store_read(i, &record);
		named = pfm_pebs_named_by(run->program, precise, &record);
		recorded |= named;
		if (!run->buffer->full &&
		    pfm_pebs_censor(run->program, named, &record))
			pfm_pebs_format_add(run->buffer, &record);
		else
			atomic64_inc(&run->limits->missed);
	}
	pfm_for_each_bit(n, precise)
		follow_counter(run, n, recorded & BIT(n));
}

static void pebs_stop(struct pfm_run *run)
{
	unsigned long precise = pfm_pebs_counters(run->program);
	unsigned int count;
	bool interrupted;

	native_wrmsrq(MSR_IA32_PEBS_ENABLE, 0);
	native_wrmsrq(MSR_CORE_PERF_GLOBAL_OVF_CTRL,
		      pfm_x86_global_bits(precise) | STATUS_THRESHOLD);
	count = pfm_store_count(&interrupted);
	run->nmi_pending |= interrupted;

	__this_cpu_write(findings->recorded, 0);
	if (is_batched(run))
		drain(run, precise, count);
	else
		read_counters(run, precise, count);
	pfm_store_wipe(count);
}

/* The unit takes over each running counter that is to be precise. */
static bool pebs_prepare(struct pfm_program *program)
{
	unsigned long precise = pfm_pebs_counters(program);

	program->counters &= ~precise;
	program->unit_counters |= precise;
	return precise;
}

static const char *pebs_unsupported(unsigned int pmc, u64 value, u32 flags,
				    const struct pfm_program *program)
{
	if (pmc == PMC_PEBS_ENABLE && !pfm_pebs_is_adaptive() &&
	    (value & ~ENABLE_STORES) >> ENABLE_LATENCY_SHIFT & ~value)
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
	if (pfm_pebs_counts_kernel(program) &&
	    security_locked_down(LOCKDOWN_PERF))
		return pfm_refuse(
			why, -EPERM,
			"the kernel's lockdown forbids PEBS in kernel mode");
	return 0;
}

static struct pfm_unit pebs_unit __initdata = {
	.name = "PEBS unit",
	.scope = PFM_SCOPE_CPU,
	.formats = { &pfm_pebs_format },
	.state = (void __percpu **)&findings,
	.state_size = sizeof(struct findings),
	.host_only = true,
	.unsupported = pebs_unsupported,
	.prepare = pebs_prepare,
	.check = pebs_check,
	.start = pebs_start,
	.stop = pebs_stop,
	.annotate = pebs_annotate,
	.release_cpu = pfm_store_release,
};

const struct pfm_unit *__init pfm_pebs_detect(void)
{
	if (!pfm_pebs_add_registers())
		return NULL;
	if (pfm_pebs.format == PEBS_CORE2)
		pebs_unit.formats[1] = &pfm_pebs_core_format;
	return &pebs_unit;
}
