// SPDX-License-Identifier: GPL-2.0-only
/*
 * 64-bit counts over narrow hardware.
 *
 * The hardware only ever measures differences: whatever it has advanced by is
 * added to the tally, and an overflow is the carry out of that addition. So the
 * code that stops a member's counters also finds its overflows, and acts on
 * them there and then. An interrupt is merely a reminder to look, and one that
 * comes late finds nothing to charge to the next task.
 */
#include <linux/sched/clock.h>
#include <linux/static_call.h>

#include "cpu/units.h"
#include "cpu.h"

/* A set with less time left than this has had its turn. */
#define TIMEOUT_SLACK (5 * NSEC_PER_USEC)

/* Every switch makes these calls, and a retpoline costs as much as an MSR. */
DEFINE_STATIC_CALL_NULL(pfm_pmu_start, *pfm_pmu.ops.start);
DEFINE_STATIC_CALL_NULL(pfm_pmu_stop, *pfm_pmu.ops.stop);

void __init pfm_counters_init(void)
{
	static_call_update(pfm_pmu_start, pfm_pmu.ops.start);
	static_call_update(pfm_pmu_stop, pfm_pmu.ops.stop);
}

static __always_inline void tally_time(struct pfm_cpu *cpu)
{
	struct pfm_tally *tally = cpu->member->tally;
	u64 now = local_clock(), elapsed = now - cpu->since;

	cpu->since = now;
	tally->duration += elapsed;
	tally->time_left -= min(elapsed, tally->time_left);
	if (cpu->member->id)
		atomic64_add(elapsed, &cpu->set->total_duration);
}

static __always_inline void add_events(struct pfm_cpu *cpu,
				       struct pfm_tally *tally, bool in_group,
				       unsigned long i, u64 events)
{
	struct pfm_count *count = &tally->counts[i];

	if (unlikely(check_add_overflow(count->value, events, &count->value)))
		cpu->overflowed |= BIT(i) & ~cpu->set->program.silent;
	if (in_group) {
		count->events += events;
		atomic64_add(events, &cpu->set->attrs[i].total);
	}
}

/* For a unit, which reads its counters by itself. */
void pfm_cpu_add_events(struct pfm_cpu *cpu, unsigned int i, u64 events)
{
	add_events(cpu, cpu->member->tally, cpu->member->id, i, events);
}

static __always_inline void tally_events(struct pfm_cpu *cpu)
{
	struct pfm_tally *tally = cpu->member->tally;
	bool in_group = cpu->member->id;
	unsigned long i;

	pfm_for_each_bit(i, cpu->set->program.counters) {
		const struct pfm_counter *counter = &pfm_pmu.counters[i];
		u64 raw = pfm_arch_read(counter), mask = counter->mask;
		u64 events = (raw - cpu->start[i]) & mask;

		cpu->start[i] = raw;
		add_events(cpu, tally, in_group, i, events);
		if (unlikely(raw <= mask >> 1)) {
			cpu->member->loaded &= ~BIT(i);
			if (!(cpu->set->program.silent & BIT(i)))
				cpu->owed = true;
		}
	}
}

static __always_inline void settle(struct pfm_cpu *cpu, struct pt_regs *regs)
{
	tally_events(cpu);
	tally_time(cpu);
	cpu->set = NULL;
	if (unlikely(cpu->overflowed)) {
		pfm_overflow(cpu->member, cpu->overflowed, regs);
		cpu->overflowed = 0;
	}
}

/* Stops the counters and tallies them. @regs is an NMI's, or NULL. */
void pfm_cpu_pause(struct pfm_cpu *cpu, struct pt_regs *regs)
{
	if (!cpu->set)
		return;

	static_call(pfm_pmu_stop)(&cpu->set->program);
	if (unlikely(cpu->set->program.units))
		pfm_units_stop(cpu);
	settle(cpu, regs);
}

/* The number of events after which counter @i is to interrupt. */
static __always_inline u64 next_period(struct pfm_cpu *cpu, unsigned int i)
{
	struct pfm_member *member = cpu->member;
	u64 max = pfm_pmu.counters[i].max_period;
	u64 left = -member->tally->counts[i].value;

	if (!left || left >= max || member->set->program.silent & BIT(i))
		return max;
	if (pfm_cpu_must_rest(cpu))
		return max;
	return round_up(max_t(u64, left, pfm_pmu.min_period),
			pfm_pmu.period_step);
}

u64 pfm_cpu_period(struct pfm_cpu *cpu, unsigned int i)
{
	return next_period(cpu, i);
}

static void load_counters(struct pfm_cpu *cpu, unsigned long counters)
{
	unsigned int i;

	pfm_for_each_bit(i, counters) {
		const struct pfm_counter *counter = &pfm_pmu.counters[i];

		cpu->start[i] = -next_period(cpu, i) & counter->mask;
		pfm_arch_write(counter, cpu->start[i]);
	}
	cpu->member->loaded |= counters;
	pfm_cpu_mark_written(cpu, counters);
}

static void load_program(struct pfm_cpu *cpu, struct pfm_member *member)
{
	unsigned long clobbered = pfm_pmu.ops.load(&member->set->program);

	member->programmed = true;
	member->loaded &= ~clobbered;
	/* What is in those now is not the member's to see. */
	cpu->dirty |= clobbered;
	cpu->foreign |= clobbered;
}

static __always_inline bool is_halted(const struct pfm_member *member)
{
	return member->halts | READ_ONCE(member->ctx->halts);
}

static __always_inline bool is_out_of_time(const struct pfm_member *member)
{
	return member->set->timeout && member->tally->time_left < TIMEOUT_SLACK;
}

/* The hardware has the PMCs of @set, which is the member's. */
static __always_inline void begin_run(struct pfm_cpu *cpu, struct pfm_set *set)
{
	unsigned long stale = set->program.counters & ~cpu->member->loaded;

	if (stale)
		load_counters(cpu, stale);
	cpu->set = set;
	cpu->since = local_clock();
	if (set->timeout)
		pfm_cpu_set_alarm(cpu);
}

static __always_inline void start_counting(struct pfm_cpu *cpu,
					   struct pfm_member *member)
{
	struct pfm_set *set = member->set;

	if (is_out_of_time(member)) {
		set = set->next;
		pfm_set_enter(member, set);
	}
	if (!member->programmed)
		load_program(cpu, member);
	begin_run(cpu, set);
	if (unlikely(set->program.units))
		pfm_units_start(cpu);
	static_call(pfm_pmu_start)(&set->program);
}

static noinline void publish_fast_page(struct pfm_cpu *cpu)
{
	const struct pfm_member *member = cpu->member;
	struct pfm_fast_mapping *fast = member->fast_page;
	const struct pfm_set *set = cpu->set;
	const struct pfm_fast_state state = {
		.running_set = set ? set->id : PFM_NO_SET,
		.running = set ? set->program.counters : 0,
		.start = cpu->start,
		.gaps = member->gaps,
		.whole = fast->set == member->set->id &&
			 !pfm_misses_events(member, member->set),
		.limits = atomic_read(&member->ctx->limits.applied),
	};

	/* Only the ioctl knows how to read the counters that a unit drives. */
	if (unlikely(set && set->program.unit_counters))
		pfm_fast_invalidate(fast);
	else
		pfm_fast_publish(fast, &state);
}

/* Lets the paused member count, unless something halts it. */
void pfm_cpu_resume(struct pfm_cpu *cpu)
{
	struct pfm_member *member = cpu->member;

	if (!is_halted(member))
		start_counting(cpu, member);
	else if (unlikely(member->blocker))
		pfm_blocker_enforce(member->blocker, member->task);
	if (member->fast_page)
		publish_fast_page(cpu);
}

/*
 * Counters that count only user mode stand still in the kernel, so an NMI can
 * pause them without a write to the hardware. Returns the set that this has left
 * enabled, for pfm_cpu_resume_lightly(); or NULL, having done nothing.
 */
struct pfm_set *pfm_cpu_pause_lightly(struct pfm_cpu *cpu, struct pt_regs *regs)
{
	struct pfm_set *set = cpu->set;

	if (!set || set->privileged || set->program.units)
		return NULL;
	settle(cpu, regs);
	return set;
}

void pfm_cpu_resume_lightly(struct pfm_cpu *cpu, struct pfm_set *enabled)
{
	struct pfm_member *member = cpu->member;

	if (is_halted(member) || !member->programmed ||
	    is_out_of_time(member)) {
		static_call(pfm_pmu_stop)(&enabled->program);
		pfm_cpu_resume(cpu);
		return;
	}
	begin_run(cpu, enabled);
	if (member->fast_page)
		publish_fast_page(cpu);
}

/* Tallies the counters, and stops them only if one needs reloading. */
void pfm_cpu_collect_events(struct pfm_cpu *cpu)
{
	if (!cpu->set)
		return;

	tally_events(cpu);
	if (unlikely(
		    (cpu->set->program.units && !pfm_units_collect(cpu)) ||
		    cpu->overflowed ||
		    cpu->set->program.counters & ~cpu->member->loaded)) {
		pfm_cpu_pause(cpu, NULL);
		pfm_cpu_resume(cpu);
	}
}

void pfm_cpu_collect(struct pfm_cpu *cpu)
{
	pfm_cpu_collect_events(cpu);
	if (cpu->set)
		tally_time(cpu);
}
