// SPDX-License-Identifier: GPL-2.0-only
/*
 * There are two modes. If the PMC has a period, as in the original perfmon2,
 * then that alone decides when samples come, and the counter just shows the
 * control register. Otherwise the counter has the period, like any other.
 */
#include <linux/jhash.h>
#include <linux/math64.h>

#include "base/limits.h"
#include "ibs_period.h"

/* A sample may be early or late by this fraction of its distance. */
#define SPREAD_DIVISOR 8

/**
 * struct position - where a unit stands in its period
 * @pmc: the value of its PMC
 * @in_pmc: true if that has the period
 * @period: the events in the period. 0 stands for 2^64
 * @left: those that remained at the start of this run, in the same way
 */
struct position {
	u64 pmc;
	bool in_pmc;
	u64 period;
	u64 left;
};

/*
 * With the period in the PMC, the counter's value has the count so far. Any
 * other value is one that the user has written, or that a sample has left.
 */
static struct position position_of(const struct pfm_ibs *ibs,
				   const struct pfm_run *run)
{
	const struct pfm_run_counter *counter = &run->counters[ibs->counter];
	const struct pfm_ibs_layout *layout = &ibs->layout;
	u64 pmc = run->program->pmcs[ibs->pmc], value = -counter->left;
	u64 period = pfm_ibs_period(layout, pmc);
	u64 count = pfm_ibs_count(layout, value);

	if (!period)
		return (struct position){ pmc, false, counter->period,
					  counter->left };
	if (count >= period || value != pfm_ibs_with_count(layout, pmc, count))
		count = 0;
	return (struct position){ pmc, true, period, period - count };
}

/* Return the events after which to take a sample. They are at least @least. */
u64 pfm_ibs_distance(const struct pfm_ibs *ibs, struct pfm_run *run, u64 least)
{
	const struct position at = position_of(ibs, run);
	u64 longest = pfm_ibs_max_period(&ibs->layout);

	if (!at.in_pmc)
		return clamp(run->counters[ibs->counter].next, least, longest);
	if (!run->throttled)
		return clamp(at.left, least, longest);
	pfm_limit_applied(run->limits, PFM_LIMIT_RATE);
	return longest;
}

/*
 * Return by how many events a sample at this @distance may be early or late. A
 * period begins where the last NMI struck, and NMIs favour some instructions. So
 * without a wide spread, samples would favour those a period later.
 */
static u64 spread_of(const struct pfm_ibs *ibs, const struct position *at,
		     u64 distance)
{
	u64 longest = pfm_ibs_max_period(&ibs->layout), spread = 0;

	if (!at->in_pmc && distance < longest)
		spread = min(distance / SPREAD_DIVISOR, longest - distance);
	return distance > ibs->least_spread ? max(spread, ibs->least_spread) :
					      spread;
}

/*
 * Return the control for the @nth run on this CPU. Its sample comes at a random
 * place near this @distance.
 */
u64 pfm_ibs_control_for(const struct pfm_ibs *ibs, const struct pfm_run *run,
			u64 distance, u32 nth)
{
	const struct position at = position_of(ibs, run);
	u64 spread = spread_of(ibs, &at, distance);
	u32 early = reciprocal_scale(jhash_1word(nth, 0), 2 * spread);

	return pfm_ibs_aim(&ibs->layout, at.pmc, at.period + spread,
			   distance + spread - early);
}

bool pfm_ibs_ends_period(const struct pfm_ibs *ibs, const struct pfm_run *run,
			 u64 events)
{
	u64 left = position_of(ibs, run).left;

	return left && events >= left;
}

/* The run has gone on for @events, past the period's end. Report any more ends. */
static void skip_periods(struct pfm_run *run, const struct position *at,
			 u64 events)
{
	if (!at->period || events - at->left < at->period)
		return;
	atomic64_add(div64_u64(events - at->left, at->period),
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
void pfm_ibs_advance(const struct pfm_ibs *ibs, struct pfm_run *run, u64 events)
{
	const struct position at = position_of(ibs, run);

	if (pfm_ibs_ends_period(ibs, run, events)) {
		skip_periods(run, &at, events);
		events = at.left - 1 - spread_of(ibs, &at, at.left) / 2;
	}
	if (at.in_pmc)
		reload(ibs, run,
		       pfm_ibs_with_count(&ibs->layout, at.pmc,
					  at.period - at.left + events),
		       0);
	else
		run->counters[ibs->counter].events = events;
}

/* Count @events that end the period with a sample, which has this @control. */
void pfm_ibs_overflow(const struct pfm_ibs *ibs, struct pfm_run *run,
		      u64 events, u64 control)
{
	const struct position at = position_of(ibs, run);

	if (!at.in_pmc) {
		run->counters[ibs->counter].events = events;
		return;
	}
	skip_periods(run, &at, events);
	reload(ibs, run,
	       (control & ~ibs->layout.period) | (at.pmc & ibs->layout.period),
	       0);
	run->overflowed |= BIT(ibs->counter);
}

/* Count @events that end it with a dropped sample, and begin it again. */
void pfm_ibs_repeat(const struct pfm_ibs *ibs, struct pfm_run *run, u64 events)
{
	const struct position at = position_of(ibs, run);

	skip_periods(run, &at, events);
	if (at.in_pmc)
		reload(ibs, run, pfm_ibs_settings(&ibs->layout, at.pmc), 0);
	else
		reload(ibs, run, -(at.period + events), events);
}
