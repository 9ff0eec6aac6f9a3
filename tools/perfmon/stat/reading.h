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
 * @stddev: the standard deviation of @count over repeated runs
 * @parts: the number of CPUs, or other sources, whose readings add up to this one
 * @counted: @count is a measurement or an estimate of some time. An estimate
 *	can be made from earlier intervals, even if @running is 0
 * @partial: the event was not counted on some or all of the row's CPUs or
 *	processes, so @count has nothing for those
 * @present: the reading is to be shown. It is not for a CPU that has never been
 *	online, nor for an event of a whole socket that another CPU counts
 */
struct reading {
	uint64_t count;
	uint64_t raw;
	uint64_t running;
	uint64_t enabled;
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
