// SPDX-License-Identifier: GPL-2.0-only
/*
 * perf's IBS driver reserves nothing, and overwrites a control whenever its own
 * event is scheduled. So we hold a unit only while a set counts, leave it alone
 * if it is running already, and check that it is still ours before we stop it.
 *
 * A unit is always disabled between two samples. Families 0x16 to 0x18 need
 * that, as their fetch unit starts again only when its enable bit rises.
 */
#include <asm/msr.h>

#include "amd.h"
#include "ibs_msr.h"
#include "ibs_nmi.h"

/* A unit counts fewer events than this between our last read and its stop. */
#define STOPPING_DISTANCE 2048

static bool is_ours(const struct pfm_ibs *ibs, u64 written, u64 found)
{
	return pfm_ibs_settings(&ibs->layout, written) ==
	       pfm_ibs_settings(&ibs->layout, found);
}

/*
 * Return true if somebody else is running the unit. An NMI may start or stop it
 * for us meanwhile.
 */
bool pfm_ibs_is_busy(const struct pfm_ibs *ibs)
{
	const struct pfm_ibs_cpu *cpu = this_cpu_ptr(ibs->cpus);
	u32 starts = READ_ONCE(cpu->starts);
	u64 written = READ_ONCE(cpu->control);
	u64 found = native_rdmsrq(ibs->control_msr);

	return found & ibs->layout.enable && !is_ours(ibs, written, found) &&
	       READ_ONCE(cpu->starts) == starts;
}

/* Start the unit with this @control. Return false if somebody else has it. */
bool pfm_ibs_arm(const struct pfm_ibs *ibs, u64 control)
{
	struct pfm_ibs_cpu *cpu = this_cpu_ptr(ibs->cpus);

	if (pfm_ibs_is_busy(ibs))
		return false;
	cpu->control = control;
	cpu->starts++;
	if (ibs->layout.hides_count)
		cpu->started_at = rdtsc();
	native_wrmsrq(ibs->control_msr, control);
	return true;
}

static void disable(const struct pfm_ibs *ibs)
{
	/* Erratum 420: unless the period goes first, interrupts may never end. */
	if (boot_cpu_data.x86 == FAMILY_K10)
		native_wrmsrq(ibs->control_msr, ibs->layout.enable);
	native_wrmsrq(ibs->control_msr, 0);
}

static void read_sample(const struct pfm_ibs *ibs, u64 control,
			struct pfm_ibs_sample *sample)
{
	sample->control = control;
	sample->has_erratum_1293 = ibs->has_erratum_1293;
	for (unsigned int i = 0; i < ibs->nr_data; i++)
		sample->data[i] = native_rdmsrq(ibs->data_msrs[i]);
}

/*
 * Return how far a unit has counted that was started with @written, and has
 * taken no sample. If its count has gone back, it has begun another period by
 * itself. One that hides its count can only count cycles, and so has a clock
 * stand in for it.
 */
static u64 progress(const struct pfm_ibs *ibs, u64 written, u64 found)
{
	const struct pfm_ibs_layout *layout = &ibs->layout;
	u64 period = pfm_ibs_period(layout, written);
	u64 from = pfm_ibs_count(layout, written);
	u64 to = pfm_ibs_count(layout, found);

	if (layout->hides_count)
		to = min(rdtsc() - __this_cpu_read(ibs->cpus->started_at),
			 period);
	if (layout->hides_count || to + STOPPING_DISTANCE >= period)
		pfm_ibs_expect_nmi();
	return to < from ? period - from + to : to - from;
}

/* Stop the unit if it is still ours. Unless it is not, set *@events. */
enum pfm_ibs_outcome pfm_ibs_disarm(const struct pfm_ibs *ibs, u64 *events)
{
	struct pfm_ibs_cpu *cpu = this_cpu_ptr(ibs->cpus);
	u64 written = cpu->control, found;
	bool sampled;

	if (!written)
		return IBS_TAKEN;
	cpu->control = 0;
	found = native_rdmsrq(ibs->control_msr);
	if (!is_ours(ibs, written, found)) {
		pfm_ibs_expect_nmi();
		return IBS_TAKEN;
	}

	sampled = found & ibs->layout.valid;
	if (sampled)
		read_sample(ibs, found, &cpu->sample);
	disable(ibs);
	*events = sampled ? cpu->distance : progress(ibs, written, found);
	return sampled ? IBS_SAMPLED : IBS_COUNTED;
}
