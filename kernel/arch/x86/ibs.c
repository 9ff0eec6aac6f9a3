// SPDX-License-Identifier: GPL-2.0-only
/*
 * Instruction-based sampling: APM, "Instruction-Based Sampling". At the end of a
 * period, a unit tags one fetch or one op, records what becomes of it, and
 * interrupts. Such a sample is an overflow of the unit's counter, unless it has
 * to be dropped. The NMI of a dropped one counts towards the rate limit too.
 *
 * There are two modes. If the PMC has a period, as in the original perfmon2,
 * then that alone decides when samples come, and the counter just shows the
 * control register. Otherwise the counter has the period, like any other.
 */
#include <linux/hash.h>
#include <linux/math64.h>
#include <linux/smp.h>

#include "base/limits.h"
#include "base/reason.h"
#include "ibs_msr.h"
#include "ibs_nmi.h"
#include "precise.h"
#include "units.h"

/* This is how soon we report that perf has taken a unit, or take it back. */
#define POLL_MS 100

/* After this many strikes in a row, each further one doubles the distance. */
#define FREE_STRIKES	2
#define MAX_STRIKES	24
#define STRIKE_DISTANCE 64ULL

/* A sample may be early or late by this fraction of its distance. */
#define SPREAD_DIVISOR 8

static struct pfm_ibs fetch __ro_after_init, op __ro_after_init;

/**
 * struct stand - where a unit stands in its period
 * @pmc: the value of its PMC
 * @in_pmc: true if that has the period
 * @period: the events in the period. 0 stands for 2^64
 * @left: those that remained at the start of this run, in the same way
 */
struct stand {
	u64 pmc;
	bool in_pmc;
	u64 period;
	u64 left;
};

/*
 * With the period in the PMC, the counter's value has the count so far. Any
 * other value is one that the user has written, or that a sample has left.
 */
static struct stand stand_of(const struct pfm_ibs *ibs,
			     const struct pfm_run *run)
{
	const struct pfm_run_counter *counter = &run->counters[ibs->counter];
	const struct pfm_ibs_layout *layout = &ibs->layout;
	u64 pmc = run->program->pmcs[ibs->pmc], value = -counter->left;
	u64 period = pfm_ibs_period(layout, pmc);
	u64 count = pfm_ibs_count(layout, value);

	if (!period)
		return (struct stand){ pmc, false, counter->period,
				       counter->left };
	if (count >= period || value != pfm_ibs_with_count(layout, pmc, count))
		count = 0;
	return (struct stand){ pmc, true, period, period - count };
}

/*
 * A unit also counts the end of our own NMI handler. If its period were shorter
 * than that, one NMI would follow another for ever, and the core could take them
 * for samples of user mode. A sample of the kernel in such an NMI is a "strike".
 */
static u64 choose_distance(const struct pfm_ibs *ibs, struct pfm_run *run,
			   const struct stand *stand, unsigned int strikes)
{
	u64 longest = pfm_ibs_max_period(&ibs->layout);
	u64 distance = run->counters[ibs->counter].next;

	if (stand->in_pmc)
		distance = run->throttled ? longest : stand->left;
	if (stand->in_pmc && run->throttled)
		pfm_limit_applied(run->limits, PFM_LIMIT_RATE);
	if (strikes > FREE_STRIKES)
		distance = max(distance, STRIKE_DISTANCE << strikes);
	return min(distance, longest);
}

/*
 * Return by how many events a sample at this @distance may be early or late. A
 * period begins where the last NMI struck, and NMIs favour some instructions. So
 * without a wide spread, samples would favour those a period later.
 */
static u64 spread_of(const struct pfm_ibs *ibs, const struct stand *stand,
		     u64 distance)
{
	u64 longest = pfm_ibs_max_period(&ibs->layout), spread = 0;

	if (!stand->in_pmc && distance < longest)
		spread = min(distance / SPREAD_DIVISOR, longest - distance);
	return distance > ibs->least_spread ? max(spread, ibs->least_spread) :
					      spread;
}

/* Steps of the golden ratio cover the spread more evenly than chance would. */
static void start(const struct pfm_ibs *ibs, struct pfm_run *run)
{
	struct pfm_ibs_cpu *cpu = this_cpu_ptr(ibs->cpus);
	const struct stand stand = stand_of(ibs, run);
	u64 distance = choose_distance(ibs, run, &stand, cpu->strikes);
	u64 spread = spread_of(ibs, &stand, distance);
	u32 early = reciprocal_scale(hash_32(cpu->starts, 32), 2 * spread);
	u64 control = pfm_ibs_aim(&ibs->layout, stand.pmc,
				  stand.period + spread,
				  distance + spread - early);

	cpu->distance = distance;
	if (!pfm_ibs_arm(ibs, control))
		pfm_limit_applied(run->limits, PFM_LIMIT_TAKEN);
}

/* The run has gone on for @events, past the period's end. Report any more ends. */
static void skip_periods(struct pfm_run *run, const struct stand *stand,
			 u64 events)
{
	if (!stand->period || events - stand->left < stand->period)
		return;
	atomic64_add(div64_u64(events - stand->left, stand->period),
		     &run->limits->missed);
	pfm_limit_applied(run->limits, PFM_LIMIT_PERIOD);
}

/* Give the unit's counter this @value, and have these @events added to that. */
static void reload(const struct pfm_ibs *ibs, struct pfm_run *run, u64 value,
		   u64 events)
{
	run->counters[ibs->counter].left = -value;
	run->counters[ibs->counter].events = events;
	run->reloaded |= BIT(ibs->counter);
}

/*
 * Count @events that have no sample. Only a sample can end a period, so if that
 * is late, leave about as much of the period as it still had to go.
 */
static void advance(const struct pfm_ibs *ibs, struct pfm_run *run,
		    const struct stand *stand, u64 events)
{
	if (stand->left && events >= stand->left) {
		skip_periods(run, stand, events);
		events = stand->left - 1 -
			 spread_of(ibs, stand, stand->left) / 2;
	}
	if (stand->in_pmc)
		reload(ibs, run,
		       pfm_ibs_with_count(&ibs->layout, stand->pmc,
					  stand->period - stand->left + events),
		       0);
	else
		run->counters[ibs->counter].events = events;
}

/* Count @events that end the period with a sample, and have it overflow. */
static void overflow(const struct pfm_ibs *ibs, struct pfm_run *run,
		     const struct stand *stand, u64 events, u64 control)
{
	if (!stand->in_pmc) {
		run->counters[ibs->counter].events = events;
		return;
	}
	skip_periods(run, stand, events);
	reload(ibs, run,
	       (control & ~ibs->layout.period) |
		       (stand->pmc & ibs->layout.period),
	       0);
	run->overflowed |= BIT(ibs->counter);
}

/* Count @events that end it with a dropped sample, and begin it again. */
static void repeat(const struct pfm_ibs *ibs, struct pfm_run *run,
		   const struct stand *stand, u64 events)
{
	skip_periods(run, stand, events);
	if (stand->in_pmc)
		reload(ibs, run, pfm_ibs_settings(&ibs->layout, stand->pmc), 0);
	else
		reload(ibs, run, -(stand->period + events), events);
}

static void take_sample(const struct pfm_ibs *ibs, struct pfm_run *run,
			const struct stand *stand, u64 events)
{
	struct pfm_ibs_cpu *cpu = this_cpu_ptr(ibs->cpus);
	struct pfm_ibs_sample *sample = &cpu->sample;

	cpu->is_blank = !ibs->sift(stand->pmc, sample);
	if (sample->precise.kernel && pfm_ibs_nmi_repeats())
		cpu->strikes += cpu->strikes < MAX_STRIKES;
	else
		cpu->strikes = 0;

	/* A period that is too long for the hardware is counted in pieces. */
	if (!stand->left || events < stand->left) {
		advance(ibs, run, stand, events);
		return;
	}
	if (cpu->is_blank && !(stand->pmc & PFM_IBS_BLANKS)) {
		repeat(ibs, run, stand, events);
		return;
	}
	if (cpu->is_blank)
		*sample = (struct pfm_ibs_sample){
			.control = pfm_ibs_settings(&ibs->layout, stand->pmc)
		};
	memcpy(run->records + ibs->first_record, sample->data,
	       ibs->nr_data * sizeof(u64));
	overflow(ibs, run, stand, events, sample->control);
}

/*
 * The core expects one NMI for a sample. That falls short if the @other unit has
 * raised one too, or if the sample was found by anything but its own NMI.
 */
static void stop(const struct pfm_ibs *ibs, const struct pfm_ibs *other,
		 struct pfm_run *run)
{
	struct pfm_ibs_cpu *cpu = this_cpu_ptr(ibs->cpus);
	const struct stand stand = stand_of(ibs, run);
	u64 events;

	switch (pfm_ibs_disarm(ibs, &events)) {
	case IBS_TAKEN:
		pfm_limit_applied(run->limits, PFM_LIMIT_TAKEN);
		break;
	case IBS_COUNTED:
		advance(ibs, run, &stand, events);
		break;
	case IBS_SAMPLED:
		run->nmi_pending = true;
		take_sample(ibs, run, &stand, events);
		if (cpu->strikes || !in_nmi() ||
		    (other->cpus && __this_cpu_read(other->cpus->control)))
			pfm_ibs_expect_nmi();
		break;
	}
}

static void annotate(const struct pfm_ibs *ibs, struct pfm_sample *sample)
{
	const struct pfm_ibs_cpu *cpu = this_cpu_ptr(ibs->cpus);

	if (sample->counter != ibs->counter)
		return;
	if (cpu->is_blank) {
		sample->place.ip = 0;
		sample->place.kernel = false;
		sample->kernel_regs = NULL;
		sample->user_regs = NULL;
	} else if (cpu->sample.precise.ip) {
		pfm_x86_make_precise(sample, &cpu->sample.precise);
	}
}

static bool prepare(const struct pfm_ibs *ibs, struct pfm_program *program)
{
	if (!(program->pmcs[ibs->pmc] & ibs->layout.enable))
		return false;
	program->unit_counters |= BIT(ibs->counter);
	return true;
}

struct survey {
	const struct pfm_ibs *ibs;
	int busy_cpu;
};

static void survey_this_cpu(void *info)
{
	struct survey *survey = info;

	if (pfm_ibs_is_busy(survey->ibs))
		WRITE_ONCE(survey->busy_cpu, smp_processor_id());
}

static int check(const struct pfm_ibs *ibs, struct pfm_reason *why)
{
	struct survey survey = { ibs, -1 };

	on_each_cpu(survey_this_cpu, &survey, true);
	if (survey.busy_cpu < 0)
		return 0;
	return pfm_refuse(
		why, -EBUSY,
		"perf or another driver is using the %s on CPU %d: end that measurement first",
		pfm_pmu.pmcs[ibs->pmc].unit->name, survey.busy_cpu);
}

static const char *ibs_unsupported(unsigned int pmc, u64 value, u32 flags,
				   const struct pfm_program *program)
{
	if (value & PFM_IBS_NO_USER && !(value & PFM_IBS_KERNEL))
		return "PFM_IBS_NO_USER without PFM_IBS_KERNEL would drop every sample";
	return NULL;
}

static const char *ibs_privileged(unsigned int pmc, u64 value)
{
	if (value & PFM_IBS_KERNEL)
		return "sampling in kernel mode";
	return value & PFM_IBS_PHYSICAL ? "seeing physical addresses" : NULL;
}

/*
 * Define the table of the unit @self, whose operations pass that to the
 * functions above. In a guest, the hardware would sample the guest's code.
 */
#define DEFINE_IBS_UNIT(self, other)                               \
	static bool self##_prepare(struct pfm_program *program)    \
	{                                                          \
		return prepare(&self, program);                    \
	}                                                          \
	static int self##_check(const struct pfm_program *program, \
				struct pfm_reason *why)            \
	{                                                          \
		return check(&self, why);                          \
	}                                                          \
	static void self##_start(struct pfm_run *run)              \
	{                                                          \
		start(&self, run);                                 \
	}                                                          \
	static void self##_stop(struct pfm_run *run)               \
	{                                                          \
		stop(&self, &other, run);                          \
	}                                                          \
	static void self##_annotate(struct pfm_sample *sample)     \
	{                                                          \
		annotate(&self, sample);                           \
	}                                                          \
	static const struct pfm_unit self##_unit __initconst = {   \
		.name = "IBS " #self " unit",                      \
		.scope = PFM_SCOPE_CPU,                            \
		.poll_ms = POLL_MS,                                \
		.state = (void __percpu **)&self.cpus,             \
		.state_size = sizeof(struct pfm_ibs_cpu),          \
		.host_only = true,                                 \
		.unsupported = ibs_unsupported,                    \
		.privileged = ibs_privileged,                      \
		.prepare = self##_prepare,                         \
		.check = self##_check,                             \
		.start = self##_start,                             \
		.stop = self##_stop,                               \
		.annotate = self##_annotate,                       \
	}

DEFINE_IBS_UNIT(fetch, op);
DEFINE_IBS_UNIT(op, fetch);

const struct pfm_unit *__init pfm_ibs_fetch_detect(void)
{
	return pfm_ibs_add_fetch(&fetch) ? &fetch_unit : NULL;
}

const struct pfm_unit *__init pfm_ibs_op_detect(void)
{
	return pfm_ibs_add_op(&op) ? &op_unit : NULL;
}
