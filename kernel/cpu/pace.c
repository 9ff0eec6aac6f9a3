// SPDX-License-Identifier: GPL-2.0-only
/*
 * A plain counter takes a sample at the end of each period. So a thread that is
 * shorter than that gets none, however many such threads there are.
 *
 * A paced counter cuts a member's events into stretches, and takes one sample
 * somewhere inside each. Every event of a stretch is equally likely to be that
 * one, and the sample's weight is the length of the stretch. So the weights add
 * up to a fair estimate of any part of the work, even if a stretch is cut
 * short, and however the lengths change.
 *
 * With a fixed period, all of a member's samples have the same place in their
 * stretches, and so are exactly a period apart. With a frequency, each has a
 * random place, so that none keeps step with a loop or a timer. The length is
 * then steered so that a stretch takes one interval of the member's time.
 */
#include <linux/hash.h>
#include <linux/math64.h>

#include "cpu/kinds.h"
#include "cpu/pace.h"
#include "cpu/state.h"

/* Phases and corrections are fractions with this many bits. */
#define FRACTION_BITS 16
#define ONE	      (1 << FRACTION_BITS)

/* Twice this, times the longest interval, fits in 64 bits. */
#define MAX_PERIOD BIT_ULL(33)

/* A sample that is an interval early makes the period an eighth longer. */
#define DAMPING 8
/* One that is later than this many intervals counts as only that late. */
#define MAX_LATENESS 4
/* Once the samples are this many intervals ahead, the period may double. */
#define MAX_LEAD 8

/* This many intervals without a sample are a lull. A timer looks for those. */
#define LULL		 4
#define REVIEW_INTERVALS 8
#define MIN_REVIEW_NS	 (2 * NSEC_PER_MSEC)
#define IDLE_REVIEW_NS	 (100 * NSEC_PER_MSEC)

static u64 within_limits(u64 period)
{
	return clamp_t(u64, period, pfm_pmu.min_period, MAX_PERIOD);
}

/**
 * pfm_pace_steer() - choose the length of the next stretch
 * @pace: a pace that has an interval
 * @events: the events since its rate was last looked at
 * @elapsed: the nanoseconds that they took
 *
 * Small steps even out the ordinary changes of rate. A burst would flood the
 * buffer before those caught up with it, so it makes the period double at each
 * sample.
 *
 * Return: the new period.
 */
u64 pfm_pace_steer(struct pfm_pace *pace, u64 events, u64 elapsed)
{
	u64 period = pace->period, change;
	s64 interval = pace->interval;
	u64 due = div64_u64(min(events, 2 * period) * interval, period);
	s64 early = due - min_t(u64, elapsed, due + MAX_LATENESS * interval);

	pace->lead = clamp_t(s64, pace->lead + early, 0, MAX_LEAD * interval);
	if (pace->lead == MAX_LEAD * interval && elapsed < due / 2)
		return within_limits(2 * period);

	change = div_u64(abs(early) * (ONE / DAMPING), pace->interval);
	change = (period * change + ONE - 1) >> FRACTION_BITS;
	return within_limits(early < 0 ? period - change : period + change);
}

/* Return how often to review a pace with this interval, in nanoseconds. */
u64 pfm_pace_review_time(u32 interval)
{
	return max_t(u64, (u64)REVIEW_INTERVALS * interval, MIN_REVIEW_NS);
}

/* Return for how long counter @i has been counting in a member's set. */
static u64 time_of(struct pfm_member *member, const struct pfm_set *set,
		   unsigned int i)
{
	return pfm_tally_of(member, set)->duration -
	       (pfm_is_hybrid() ? pfm_kind_time_without(member, set, i) : 0);
}

/* Return the events from the start of the stretch to its sample. */
static u64 sample_offset(const struct pfm_pace *pace)
{
	return mul_u64_u32_shr(pace->period, pace->phase, FRACTION_BITS);
}

static void begin_stretch(struct pfm_pace *pace, u64 period)
{
	pace->period = period;
	pace->phase = pfm_cpu_random() % ONE + 1;
}

/* Have counter @i overflow at the sample of a stretch that starts now. */
static void aim(struct pfm_member *member, const struct pfm_set *set,
		unsigned int i)
{
	struct pfm_tally *tally = pfm_tally_of(member, set);
	struct pfm_count *count = &tally->counts[i];
	struct pfm_pace *pace = &tally->paces[i];
	u64 since_sample = count->value - count->last_reset;
	u64 least = min_t(u64, pace->period, pfm_pmu.min_period);

	count->value = -max(sample_offset(pace), least);
	count->last_reset = count->value - since_sample;
	pace->seen_value = count->value;
	pace->seen_time = time_of(member, set, i);
}

/**
 * pfm_paces_begin() - aim a new member at its first samples in one set
 * @member: a member that cannot be bound yet
 * @set: a set that has paced counters
 * @nth: how many members have joined before it
 *
 * Steps of the golden ratio spread the phases more evenly than chance would,
 * among all members and among every second or third. The first member's samples
 * are at the ends of their stretches, as a plain counter's are.
 */
void pfm_paces_begin(struct pfm_member *member, struct pfm_set *set, u32 nth)
{
	struct pfm_tally *tally = pfm_tally_of(member, set);
	unsigned int i;

	pfm_for_each_bit(i, set->paced) {
		u64 period = -READ_ONCE(set->attrs[i].short_reset);
		struct pfm_pace *pace = &tally->paces[i];

		pace->period = pace->interval ? within_limits(period) : period;
		pace->phase = ONE - hash_32(nth, FRACTION_BITS);
		pace->lead = 0;
		tally->counts[i].last_reset = tally->counts[i].value;
		aim(member, set, i);
	}
}

/*
 * New members begin with the counter's reset value. Young members keep that up
 * to date, so threads that are too short to find the right period each find it
 * together. An old one, such as their idle parent, says little about them.
 */
static void pass_on(struct pfm_member *member, unsigned int i, u64 period)
{
	const struct pfm_tally *tally = member->tally;

	if (tally->duration <
	    2 * pfm_pace_review_time(tally->paces[i].interval))
		WRITE_ONCE(member->set->attrs[i].short_reset, -period);
}

/* Steer counter @i, whose @value this is, and return its new period. */
static u64 steer(struct pfm_member *member, unsigned int i, u64 value)
{
	struct pfm_tally *tally = member->tally;
	struct pfm_pace *pace = &tally->paces[i];
	u64 period = pfm_pace_steer(pace, value - pace->seen_value,
				    time_of(member, member->set, i) -
					    pace->seen_time);

	pass_on(member, i, period);
	return period;
}

/**
 * pfm_pace_next() - go on to the next stretch, after a sample
 * @member: the member
 * @i: one of the paced counters of its set
 * @period: the counter's own period, which holds unless it has a frequency
 * @carried: the events that it has counted since its overflow
 *
 * Return: the events from that overflow to the next.
 */
u64 pfm_pace_next(struct pfm_member *member, unsigned int i, u64 period,
		  u64 carried)
{
	struct pfm_pace *pace = &member->tally->paces[i];
	u64 distance, least;

	if (!pace->interval) {
		pace->period = period;
		return period;
	}

	distance = pace->period - sample_offset(pace);
	begin_stretch(pace, steer(member, i, carried));
	distance += sample_offset(pace);

	/*
	 * If the interrupt came so late that this place has passed, the stretch
	 * grows by what has been skipped.
	 */
	least = min(carried, MAX_PERIOD) + pfm_pmu.min_period;
	if (distance < least) {
		pace->period = within_limits(pace->period + least - distance);
		distance = least;
	}
	pace->seen_value = carried - distance;
	pace->seen_time = time_of(member, member->set, i);
	return distance;
}

/*
 * In a lull, the next sample may be very far off. So give up its stretch, and
 * begin one that suits the new rate.
 */
static void review(struct pfm_member *member, unsigned int i)
{
	struct pfm_tally *tally = member->tally;
	struct pfm_pace *pace = &tally->paces[i];
	u64 events = tally->counts[i].value - pace->seen_value;
	u64 elapsed = time_of(member, member->set, i) - pace->seen_time, period;

	if (!pace->interval || elapsed < (u64)LULL * pace->interval)
		return;
	period = div64_u64(min(events, MAX_PERIOD) * pace->interval, elapsed);
	period = within_limits(period);
	if (period >= pace->period)
		return;
	pass_on(member, i, period);
	begin_stretch(pace, period);
	aim(member, member->set, i);
	member->loaded &= ~BIT(i);
	if (!pfm_in_group(member))
		member->set->attrs[i].resets++;
}

/* Look for lulls in a member's set, whose time-out has just begun afresh. */
void pfm_paces_review(struct pfm_member *member)
{
	struct pfm_tally *tally = member->tally;
	unsigned int i;

	/* An idle CPU is not in a lull. It should be left to sleep. */
	if (!member->task && is_idle_task(current)) {
		tally->time_left = max_t(u64, tally->time_left, IDLE_REVIEW_NS);
		return;
	}
	pfm_for_each_bit(i, member->set->paced)
		review(member, i);
}

/* Let later members learn from the last stretches of one that is leaving. */
void pfm_paces_end(struct pfm_member *member)
{
	unsigned int i;

	pfm_for_each_bit(i, member->set->paced)
		if (member->tally->paces[i].interval)
			steer(member, i, member->tally->counts[i].value);
}
