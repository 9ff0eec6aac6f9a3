// SPDX-License-Identifier: GPL-2.0-only
/*
 * 64-bit counts over narrow hardware.
 *
 * The hardware only ever measures differences: whatever it has advanced by is
 * added to the tally, and an overflow is the carry out of that addition. So the
 * code that stops a member's counters also finds its overflows, and acts on
 * them there and then. An interrupt is merely a reminder to look, and one that
 * comes late finds nothing to charge to the next task.
 *
 * This file drives a lone member, and passes anything else on to cpu/merge.c.
 */
#include <linux/sched/clock.h>

#include "cpu/counters.h"
#include "cpu/merge.h"
#include "cpu/obstacles.h"
#include "cpu/overflow.h"
#include "cpu/tally.h"
#include "cpu/timers.h"
#include "cpu/units.h"
#include "output/blocker.h"

static __always_inline void tally_time(struct pfm_cpu *cpu)
{
	u64 now = local_clock(), elapsed = now - cpu->since;
	struct pfm_member *member = cpu->member;

	pfm_add_time(member->set, member->tally, pfm_in_group(member), elapsed);
	cpu->since = now;
	if (pfm_is_hybrid())
		pfm_kind_add(member, PFM_ROW_DURATION, elapsed);
}

static __always_inline void tally_counters(struct pfm_cpu *cpu, bool by_kind)
{
	const struct pfm_program *program = cpu->program;
	struct pfm_member *member = cpu->member;
	struct pfm_tally *tally = member->tally;
	bool in_group = pfm_in_group(member);
	struct pfm_set *set = member->set;
	unsigned long i;

	pfm_for_each_bit(i, program->counters) {
		u64 events = pfm_read_counter(cpu, program, i, &member->loaded);

		pfm_add_events(cpu, member, set, tally, in_group, i, events);
		if (by_kind)
			pfm_kind_add_events(member, i, events);
	}
}

static noinline void tally_counters_by_kind(struct pfm_cpu *cpu)
{
	tally_counters(cpu, true);
}

static __always_inline void tally_events(struct pfm_cpu *cpu)
{
	if (pfm_is_hybrid())
		tally_counters_by_kind(cpu);
	else
		tally_counters(cpu, false);
}

/* Tally the counters, which stand still, and act on their overflows. */
static __always_inline void end_run(struct pfm_cpu *cpu, struct pt_regs *regs)
{
	tally_events(cpu);
	tally_time(cpu);
	cpu->program = NULL;
	if (unlikely(cpu->overflowed)) {
		pfm_overflow(cpu->member, cpu->overflowed, regs);
		cpu->overflowed = 0;
	}
}

/* This is pfm_cpu_pause(), for a member whose counters do run. */
void pfm_cpu_pause_running(struct pfm_cpu *cpu, struct pt_regs *regs)
{
	static_call(pfm_pmu_stop)(cpu->program);
	if (unlikely(cpu->program->units))
		pfm_units_stop(cpu, cpu->member, PFM_ALL_UNITS);
	end_run(cpu, regs);
}

/* Stop all that runs on this CPU, for a lone member or for merged ones. */
void pfm_cpu_pause_all(struct pfm_cpu *cpu)
{
	if (cpu->merge)
		pfm_merge_stop(cpu);
	else
		pfm_cpu_pause(cpu, NULL);
}

/*
 * Extend the sign of these @paired counters, which have their periods, into
 * their partners. Otherwise a pair would not wrap when its first counter does.
 * The partners then show nobody's counts, and must not be zeroed to hide any.
 */
noinline void pfm_load_partners(struct pfm_cpu *cpu, unsigned long paired)
{
	unsigned int i;

	pfm_for_each_bit(i, paired)
		pfm_arch_write(&pfm_pmu.counters[i + 1],
			       U64_MAX >> fls64(pfm_pmu.counters[i].mask));
	cpu->dirty &= ~pfm_partners(paired);
	cpu->dirty_by_others &= ~pfm_partners(paired);
}

static __always_inline void load_counters(struct pfm_cpu *cpu,
					  struct pfm_member *member,
					  unsigned long counters)
{
	unsigned int i;

	pfm_for_each_bit(i, counters)
		pfm_load_counter(
			cpu, i,
			pfm_next_period(cpu, member, i,
					pfm_pmu.counters[i].max_period));
	member->loaded |= counters;
	pfm_cpu_mark_written(cpu, counters);
}

static void load_program(struct pfm_cpu *cpu, struct pfm_member *member)
{
	member->loaded &= ~pfm_cpu_load(cpu, member->program);
	member->programmed = true;
	pfm_note_counting(member);
}

/*
 * Load the periods and start the clock. The hardware has the PMCs already.
 */
static __always_inline void begin_run(struct pfm_cpu *cpu,
				      struct pfm_member *member,
				      const struct pfm_program *program)
{
	unsigned long stale = program->counters & ~member->loaded;

	if (stale) {
		load_counters(cpu, member, stale);
		if (unlikely(program->paired))
			pfm_load_partners(cpu, program->paired);
	}
	cpu->program = program;
	cpu->since = local_clock();
	if (member->set->timeout)
		pfm_cpu_start_timeout(cpu, member->tally->time_left);
}

/*
 * Return false if the member shares, and has named a counter that firmware has,
 * or that this kind of core lacks.
 */
static __always_inline bool start_counting(struct pfm_cpu *cpu,
					   struct pfm_member *member)
{
	const struct pfm_program *program;

	if (pfm_is_out_of_time(member))
		pfm_set_time_out(member);
	program = member->program;
	if (unlikely(cpu->obstacles)) {
		if (!pfm_cpu_may_count(cpu, member))
			return true;
		if (cpu->firmware & pfm_occupied(program))
			return false;
	}
	/* The counters may have run while they were meant to stand still. */
	if (member->loaded && unlikely(pfm_arch_undo_start()))
		pfm_cpu_forget(cpu);
	if (!member->programmed) {
		if (pfm_outgrows_kind(program))
			return false;
		load_program(cpu, member);
	}
	begin_run(cpu, member, program);
	if (unlikely(program->units))
		pfm_units_start(cpu, member);
	static_call(pfm_pmu_start)(program);
	return true;
}

static noinline void publish_fast_page(struct pfm_cpu *cpu)
{
	pfm_publish(cpu, cpu->member, cpu->program, NULL);
}

/*
 * Only a merged program can put events on other counters than their own, or
 * keep track of the time for which a member waits.
 */
static noinline void resume_merged(struct pfm_cpu *cpu)
{
	pfm_merge_begin(cpu);
	pfm_merge_resume(cpu);
}

/**
 * pfm_cpu_resume() - let the paused lone member count again, unless something
 *	halts it
 * @cpu: this CPU, which has such a member
 *
 * This loads whatever the registers lack, and nothing else. If the member's set
 * has had its turn, the member moves on to the next.
 */
void pfm_cpu_resume(struct pfm_cpu *cpu)
{
	struct pfm_member *member = cpu->member;
	unsigned long halts = pfm_halts(member);

	if (halts ? unlikely(halts == BIT(PFM_HALT_BARRED)) :
		    !start_counting(cpu, member)) {
		resume_merged(cpu);
		return;
	}
	if (halts && unlikely(member->blocker))
		pfm_blocker_enforce(member->blocker, member->task);
	if (member->fast_page)
		publish_fast_page(cpu);
}

/* Resume whichever members are bound and paused, be they lone or merged. */
void pfm_cpu_resume_all(struct pfm_cpu *cpu)
{
	if (cpu->merge)
		pfm_merge_resume(cpu);
	else if (cpu->member && !cpu->program)
		pfm_cpu_resume(cpu);
}

/**
 * pfm_cpu_pause_enabled() - pause in an NMI without writing to the hardware, if
 *	possible
 * @cpu: this CPU
 * @regs: as for pfm_cpu_pause()
 *
 * Counters that count only user mode stand still in the kernel anyway, so they
 * can be tallied and reloaded while they are enabled. That saves two MSR writes
 * for each sample.
 *
 * Return: the program that is still enabled, for pfm_cpu_resume_enabled(). NULL
 * means that nothing was done, and that the caller must use pfm_cpu_pause().
 */
const struct pfm_program *pfm_cpu_pause_enabled(struct pfm_cpu *cpu,
						struct pt_regs *regs)
{
	const struct pfm_program *program = cpu->program;

	if (!program || cpu->member->set->privileged || program->units)
		return NULL;
	end_run(cpu, regs);
	return program;
}

/*
 * Go on after pfm_cpu_pause_enabled(). If the set is not to go on, stop it
 * after all.
 */
void pfm_cpu_resume_enabled(struct pfm_cpu *cpu,
			    const struct pfm_program *enabled)
{
	struct pfm_member *member = cpu->member;

	if (pfm_halts(member) || !member->programmed ||
	    pfm_is_out_of_time(member)) {
		static_call(pfm_pmu_stop)(enabled);
		pfm_cpu_resume(cpu);
		return;
	}
	begin_run(cpu, member, enabled);
	if (member->fast_page)
		publish_fast_page(cpu);
}

/*
 * Bring the member's counts up to date while its counters keep running. They
 * are paused only if one has overflowed or wrapped, or if a unit cannot be read
 * otherwise.
 */
void pfm_cpu_collect_events(struct pfm_cpu *cpu)
{
	const struct pfm_program *program = cpu->program;
	struct pfm_member *member = cpu->member;

	if (!program)
		return;

	tally_events(cpu);
	if (unlikely((program->units && !pfm_units_collect(cpu, member)) ||
		     cpu->overflowed | (program->counters & ~member->loaded))) {
		pfm_cpu_pause(cpu, NULL);
		pfm_cpu_resume(cpu);
	}
}

/* Bring the member's counts and its set's duration up to date. */
void pfm_cpu_collect(struct pfm_cpu *cpu)
{
	pfm_cpu_collect_events(cpu);
	if (cpu->program)
		tally_time(cpu);
}
