/* SPDX-License-Identifier: MIT */
/* What has been counted of one event. */
#ifndef STAT_READING_H
#define STAT_READING_H

#include <stdbool.h>
#include <stdint.h>

#include "util/share.h"

/**
 * struct reading - the result for one event, over an interval or a whole run
 * @count: the number of events. If the event took turns, this includes an
 *	estimate for the time in which it had no counter
 * @raw: the number of events that the counter saw
 * @running: the nanoseconds for which the event had a counter
 * @enabled: the nanoseconds for which the event was to be counted
 * @elsewhere: the further nanoseconds on kinds of core that do not count it. @count has
 *	nothing for those
 * @stddev: the standard deviation of @count over repeated runs
 * @parts: the number of CPUs, or other sources, whose readings add up to this one
 * @counted: @count is a measurement or an estimate of some time. An estimate
 *	can be made from earlier intervals, even if @running is 0
 * @partial: the event was not counted on some or all of the row's CPUs or
 *	processes, so @count has nothing for those
 * @present: the reading is to be shown. It is not for a CPU that has never been
 *	online, nor for an event of a whole socket that another CPU counts, nor in a
 *	row of CPUs whose kind does not count it
 */
struct reading {
	uint64_t count;
	uint64_t raw;
	uint64_t running;
	uint64_t enabled;
	uint64_t elsewhere;
	double stddev;
	unsigned int parts;
	bool counted;
	bool partial;
	bool present;
};

/**
 * reading_is_counted() - find out whether a reading has a count to show
 * @reading: the reading
 *
 * Return: false if the event is still waiting for its first turn.
 */
static inline bool reading_is_counted(const struct reading *reading)
{
	return reading->counted || !reading->enabled;
}

/**
 * reading_share() - get the share of the time in which an event had a counter
 * @reading: the reading
 *
 * Return: a number from 0 to 1.
 */
static inline double reading_share(const struct reading *reading)
{
	return time_share(reading->running, reading->enabled);
}

/**
 * reading_kind_share() - get the share of the time on the kinds of core that count an event
 * @reading: the reading
 *
 * Return: a number from 0 to 1, which is 1 unless the processor is a hybrid.
 */
static inline double reading_kind_share(const struct reading *reading)
{
	return time_share(reading->enabled,
			  reading->enabled + reading->elsewhere);
}

/**
 * reading_is_elsewhere() - tell whether all the time was on other kinds of core
 * @reading: the reading
 */
static inline bool reading_is_elsewhere(const struct reading *reading)
{
	return reading->elsewhere && !reading->enabled && !reading->count;
}

/**
 * reading_add() - add up the readings of several intervals, sources or kinds of core
 * @sum: the sum so far, which starts zeroed
 * @more: the one to add
 */
static inline void reading_add(struct reading *sum, const struct reading *more)
{
	sum->count += more->count;
	sum->raw += more->raw;
	sum->running += more->running;
	sum->enabled += more->enabled;
	sum->elsewhere += more->elsewhere;
	sum->counted |= more->counted;
	sum->present |= more->present;
}

/**
 * reading_exact() - make the reading of something that needs no counter
 * @count: its count
 * @time: the nanoseconds in which that was counted
 */
static inline struct reading reading_exact(uint64_t count, uint64_t time)
{
	return (struct reading){ .count = count,
				 .raw = count,
				 .running = time,
				 .enabled = time,
				 .counted = true,
				 .present = true };
}

#endif /* STAT_READING_H */
