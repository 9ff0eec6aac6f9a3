// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What an event select counts.
 */
#include "qemu/osdep.h"
#include "pmu.h"

#define RATE_UNIT 1024

/* A selector means something else to a hybrid's small core. */
#define SMALL_QUALIFIER 160

/* @qualifier is the value of a second register that refines the event. */
uint32_t meter_synthetic_rate(uint64_t select, uint64_t qualifier)
{
	unsigned int code = select_code(select), umask = select_umask(select);

	if (!code && !umask)
		return 0;
	return 1 + (code + 37 * umask + qualifier % 251) % 251;
}

static uint32_t synthetic_rate(const struct pmu *pmu, uint64_t select)
{
	uint64_t qualifier;

	if (select_code(select) == CODE_AMD_MERGE ||
	    !qualifier_read(pmu, select, &qualifier))
		return 0;
	if (pmu->chip.core_type == CORE_SMALL)
		qualifier += SMALL_QUALIFIER;
	return meter_synthetic_rate(select, qualifier);
}

/* Count each of @sources as @weight events, which all happen in one cycle. */
void meter_add(struct meter *meter, uint64_t sources, unsigned int weight)
{
	if (!weight)
		return;
	meter->sources |= sources;
	meter->heaviest = MAX(meter->heaviest, weight);
	for (uint64_t s = sources; s; s &= s - 1)
		meter->weights[ctz64(s)] = weight;
}

static unsigned int weight_of(const struct meter *meter, enum source source)
{
	return meter->heaviest ? meter->weights[source] : 1;
}

/* Set the sources or the rate of general counter @index. */
void meter_choose_event(struct meter *meter, const struct pmu *pmu, int index,
			uint64_t select)
{
	const struct share *share = miss_share(&pmu->chip, select);

	if (!chip_counts_on(&pmu->chip, select, index))
		return;
	if (fp_choose_event(meter, &pmu->chip, select) ||
	    topdown_choose_event(meter, &pmu->chip, select))
		return;
	if (share) {
		meter->sources = share->sources;
		meter->one_in = share->one_in;
		return;
	}
	meter->sources = chip_real_sources(&pmu->chip, select_code(select),
					   select_umask(select));
	if (!meter->sources)
		meter->rate = synthetic_rate(pmu, select);
}

static void set_sources(struct meter *meter, uint64_t sources)
{
	meter->sources = sources;
	meter->heaviest = 0;
	meter->one_in = 0;
	meter->rate = 0;
}

/* The sources that cause at least @events in a cycle. */
static uint64_t sources_reaching(const struct meter *meter, unsigned int events)
{
	uint64_t sources = 0;

	for (uint64_t s = meter->sources; s; s &= s - 1)
		if (weight_of(meter, ctz64(s)) >= events)
			sources |= BIT_ULL(ctz64(s));
	return sources;
}

/*
 * A counter mask counts the cycles that have at least so many events. No two of
 * a meter's sources share a cycle, so only a weight can reach a mask above 1.
 */
void meter_apply_cmask(struct meter *meter, uint64_t select)
{
	unsigned int cmask = select_cmask(select);
	bool inverted = cmask && select & SELECT_INVERT;

	if (cmask > 1)
		set_sources(meter, sources_reaching(meter, cmask));
	if (cmask || select & SELECT_EDGE)
		meter->heaviest = 0;
	if (inverted && meter->sources == ON_CYCLES) {
		set_sources(meter, 0);
	} else if (inverted && !meter->sources && !meter->rate) {
		set_sources(meter, ON_CYCLES);
	} else if (!(select & SELECT_EDGE)) {
		meter->inverted = inverted;
		return;
	}
	if (!(select & SELECT_EDGE))
		return;

	/* Instructions come in runs, and every other event on its own. */
	if (meter->sources == ON_INSTRUCTIONS)
		meter->sources = ON_STALLS;
	else if (meter->sources == ON_CYCLES)
		meter->sources =
			ON(HALT) |
			(is_power_of_2(meter->rings) ? ON(RING_ENTRY) : 0);
}

static uint64_t sum(const struct meter *meter, uint64_t sources)
{
	uint64_t total = 0;

	pmu_for_each(cpu, meter->cpus) {
		const struct pmu *pmu = cpu->data;

		for (int ring = 0; ring < NR_RINGS; ring++) {
			const uint64_t *totals = pmu->totals[ring];

			if (!(meter->rings & BIT(ring)))
				continue;
			for (uint64_t s = sources; s; s &= s - 1)
				total += qatomic_read(&totals[ctz64(s)]) *
					 weight_of(meter, ctz64(s));
		}
	}
	return total;
}

uint64_t meter_read(const struct meter *meter)
{
	uint64_t events = sum(meter, meter->rate ? ON(INSN) : meter->sources);

	if (meter->shared)
		return northbridge_read(meter->shared);
	if (meter->rate)
		events = events * meter->rate / RATE_UNIT;
	if (meter->one_in)
		events /= meter->one_in;
	if (meter->inverted)
		events = sum(meter, ON_CYCLES) - events;
	return meter->doubled ? 2 * events : events;
}

/* The fewest steps of this CPU in which the meter could rise by @events. */
uint64_t meter_steps_before(const struct meter *meter, uint64_t events)
{
	uint64_t sources = meter->inverted ? ON_CYCLES : meter->sources;
	unsigned int most_per_step =
		!!(sources & ON_STEPS) + !!(sources & ON(LOAD)) +
		!!(sources & ON(STORE)) + !!(sources & ON_BRANCHES) +
		!!(sources & ON_FP);

	most_per_step *= meter->heaviest ?: 1;
	if (meter->doubled)
		events = DIV_ROUND_UP(events, 2);
	if (meter->one_in && !meter->inverted)
		events = events * meter->one_in -
			 sum(meter, sources) % meter->one_in;
	if (most_per_step)
		return DIV_ROUND_UP(events, most_per_step);
	if (meter->rate)
		return (events - 1) * RATE_UNIT / meter->rate + 1;
	return UINT64_MAX;
}
