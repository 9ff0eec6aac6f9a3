// SPDX-License-Identifier: GPL-2.0-only
/*
 * Instruction-based sampling: APM, "Instruction-Based Sampling". At the end of a
 * period, a unit tags one fetch or one op, records what becomes of it, and
 * interrupts. Such a sample is an overflow of the unit's counter, unless it has
 * to be dropped. The NMI of a dropped one counts towards the rate limit too.
 */
#include <linux/smp.h>

#include "base/limits.h"
#include "base/reason.h"
#include "ibs_msr.h"
#include "ibs_nmi.h"
#include "ibs_period.h"
#include "precise.h"
#include "units.h"

/* This is how soon we report that perf has taken a unit, or take it back. */
#define POLL_MS 100

/*
 * A unit also counts the end of our own NMI handler. If its period were shorter
 * than that, one NMI would follow another for ever, and the core could take them
 * for samples of user mode. So a sample of the kernel is a "strike" if the
 * interrupted code has not moved on, and after a few in a row, each one doubles
 * the distance to the next. A kernel that spins on a lock looks the same. So the
 * doubling ends at 65,536 events, which is about what the rate limit allows.
 */
#define FREE_STRIKES	2
#define MAX_STRIKES	10
#define STRIKE_DISTANCE 64ULL

static struct pfm_ibs fetch __ro_after_init, op __ro_after_init;

static void start(const struct pfm_ibs *ibs, struct pfm_run *run)
{
	struct pfm_ibs_cpu *cpu = this_cpu_ptr(ibs->cpus);
	u64 least = 0;

	if (!in_nmi())
		cpu->strikes = 0;
	if (cpu->strikes > FREE_STRIKES)
		least = STRIKE_DISTANCE << cpu->strikes;
	cpu->distance = pfm_ibs_distance(ibs, run, least);
	if (!pfm_ibs_arm(ibs, pfm_ibs_control_for(ibs, run, cpu->distance,
						  cpu->starts)))
		pfm_limit_applied(run->limits, PFM_LIMIT_TAKEN);
}

static void take_sample(const struct pfm_ibs *ibs, struct pfm_run *run,
			u64 events)
{
	struct pfm_ibs_cpu *cpu = this_cpu_ptr(ibs->cpus);
	struct pfm_ibs_sample *sample = &cpu->sample;
	u64 pmc = run->program->pmcs[ibs->pmc];

	cpu->is_blank = !ibs->sift(pmc, sample);
	if (sample->precise.kernel && pfm_ibs_nmi_repeats())
		cpu->strikes += cpu->strikes < MAX_STRIKES;
	else
		cpu->strikes = 0;

	/* A period that is too long for the hardware is counted in pieces. */
	if (!pfm_ibs_ends_period(ibs, run, events)) {
		pfm_ibs_advance(ibs, run, events);
		return;
	}
	if (cpu->is_blank && !(pmc & PFM_IBS_BLANKS)) {
		pfm_ibs_repeat(ibs, run, events);
		return;
	}
	if (cpu->is_blank)
		*sample = (struct pfm_ibs_sample){
			.control = pfm_ibs_settings(&ibs->layout, pmc)
		};
	memcpy(run->records + ibs->first_record, sample->data,
	       ibs->nr_data * sizeof(u64));
	pfm_ibs_overflow(ibs, run, events, sample->control);
}

/*
 * The core expects one NMI for a sample. That falls short if the @other unit has
 * raised one too, or if the sample was found by anything but its own NMI.
 */
static void stop(const struct pfm_ibs *ibs, const struct pfm_ibs *other,
		 struct pfm_run *run)
{
	struct pfm_ibs_cpu *cpu = this_cpu_ptr(ibs->cpus);
	u64 events;

	switch (pfm_ibs_disarm(ibs, &events)) {
	case IBS_TAKEN:
		pfm_limit_applied(run->limits, PFM_LIMIT_TAKEN);
		break;
	case IBS_COUNTED:
		pfm_ibs_advance(ibs, run, events);
		break;
	case IBS_SAMPLED:
		run->nmi_pending = true;
		take_sample(ibs, run, events);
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
