// SPDX-License-Identifier: GPL-2.0-only
/*
 * Units see no member and no context. This file describes a bound member to
 * them in a struct pfm_run, and adds what they report there to the member's
 * tally.
 *
 * The counters' code calls it only for a set whose program has units, so any
 * other set pays for one test of that mask.
 */
#include "cpu/tally.h"
#include "cpu/units.h"

/*
 * A unit has one owner on a CPU, so each member can use the run of its set's
 * first unit. Runs are too large for the small area that holds modules' static
 * per-CPU data.
 */
static struct pfm_run __percpu *runs[PFM_MAX_UNITS];

/* Give each unit a run and its own state, unless it has them already. */
int pfm_units_init(void)
{
	for (unsigned int u = 0; u < pfm_pmu.nr_units; u++) {
		const struct pfm_unit *unit = &pfm_pmu.units[u];

		if (runs[u])
			continue;
		runs[u] = alloc_percpu(struct pfm_run);
		if (unit->state)
			*unit->state =
				__alloc_percpu(unit->state_size, sizeof(u64));
		if (!runs[u] || (unit->state && !*unit->state))
			return -ENOMEM;
	}
	return 0;
}

/* Call this even if pfm_units_init() has failed. */
void pfm_units_exit(void)
{
	for (unsigned int u = 0; u < PFM_MAX_UNITS; u++) {
		free_percpu(runs[u]);
		if (pfm_pmu.units[u].state)
			free_percpu(*pfm_pmu.units[u].state);
	}
}

static struct pfm_run *run_of(const struct pfm_member *member)
{
	return this_cpu_ptr(runs[__ffs(member->program->units)]);
}

static void describe_run(struct pfm_cpu *cpu, struct pfm_member *member,
			 struct pfm_run *run)
{
	unsigned int i;

	run->program = member->program;
	run->throttled = pfm_is_throttled(cpu, member);
	run->buffer = member->common->buffer;
	run->records = member->tally->records;
	run->limits = &member->common->limits;
	pfm_for_each_bit(i, run->program->unit_counters) {
		const struct pfm_count *count = &member->tally->counts[i];

		run->counters[i].left = -count->value;
		run->counters[i].period = -count->last_reset;
		run->counters[i].next =
			pfm_next_period(cpu, member, i,
					pfm_pmu.counters[i].max_period);
	}
}

static void take_results(struct pfm_cpu *cpu, struct pfm_member *member,
			 struct pfm_run *run)
{
	unsigned int i;

	pfm_for_each_bit(i, run->program->unit_counters) {
		struct pfm_run_counter *state = &run->counters[i];

		if (run->reloaded & BIT(i)) {
			member->tally->counts[i].value = -state->left;
			member->tally->counts[i].last_reset = -state->period;
		}
		pfm_add_events(cpu, member, member->set, member->tally,
			       pfm_in_group(member), i, state->events);
		if (pfm_is_hybrid())
			pfm_kind_add_events(member, i, state->events);
		state->events = 0;
	}
	cpu->overflowed |= run->overflowed;
	if (run->nmi_pending)
		cpu->wrapped |= BIT(PFM_NO_COUNTER);
	run->reloaded = 0;
	run->overflowed = 0;
	run->nmi_pending = false;
}

/*
 * Start those units of a member's set that do not run yet, just before the
 * core's counters.
 */
void pfm_units_start(struct pfm_cpu *cpu, struct pfm_member *member)
{
	const struct pfm_program *program = member->program;
	struct pfm_run *run = run_of(member);
	unsigned int u;

	WRITE_ONCE(cpu->running_units, cpu->running_units | program->units);
	describe_run(cpu, member, run);
	pfm_for_each_bit(u, program->units & ~member->running_units)
		if (pfm_pmu.units[u].start)
			pfm_pmu.units[u].start(run);
	member->running_units = program->units;
	pfm_cpu_mark_written(cpu,
			     program->unit_counters & pfm_pmu.core_counters);
}

/*
 * Stop those of these @units that a member runs, just after the core's
 * counters, and tally them.
 */
void pfm_units_stop(struct pfm_cpu *cpu, struct pfm_member *member,
		    unsigned long units)
{
	struct pfm_run *run = run_of(member);

	units &= member->running_units;
	for (unsigned long rest = units; rest;) {
		unsigned int u = __fls(rest);

		if (pfm_pmu.units[u].stop)
			pfm_pmu.units[u].stop(run);
		rest &= ~BIT(u);
	}
	take_results(cpu, member, run);
	member->running_units &= ~units;
	WRITE_ONCE(cpu->running_units, cpu->running_units & ~units);
}

/* Tally a member's units as they run. Return false if one must be stopped. */
bool pfm_units_collect(struct pfm_cpu *cpu, struct pfm_member *member)
{
	struct pfm_run *run = run_of(member);
	bool done = true;
	unsigned int u;

	pfm_for_each_bit(u, member->running_units) {
		const struct pfm_unit *unit = &pfm_pmu.units[u];

		done &= unit->collect ? unit->collect(run) : !unit->stop;
	}
	take_results(cpu, member, run);
	return done;
}

/* Let each of these @units, which have just stopped, add to a sample. */
void pfm_units_annotate(unsigned long units, struct pfm_sample *sample)
{
	unsigned int u;

	pfm_for_each_bit(u, units)
		if (pfm_pmu.units[u].annotate)
			pfm_pmu.units[u].annotate(sample);
}

/* Have every unit wipe what it has left in this CPU's registers. */
void pfm_units_release_cpu(void)
{
	for (unsigned int u = pfm_pmu.nr_units; u--;)
		if (pfm_pmu.units[u].release_cpu)
			pfm_pmu.units[u].release_cpu();
}
