/* SPDX-License-Identifier: MIT */
/* A ratio is the figure that is shown beside a count, such as instructions per cycle. */
#ifndef STAT_RATIOS_H
#define STAT_RATIOS_H

#include <stdbool.h>

#include "stat/counts.h"
#include "stat/selection.h"

/* A divisor is the index of an entry, or one of these times in nanoseconds. */
#define DIVIDE_BY_CPU_TIME (-1)
#define DIVIDE_BY_DURATION (-2)

/**
 * struct ratio - how to compute the ratio of one entry
 * @unit: the words after the value, or NULL if the entry has no ratio
 * @factor: the number that the entry's count is multiplied by
 * @divisor: what it is divided by
 * @parts: if only some of a hybrid's kinds of core count the entry, bit n stands for the
 *	entry @divisor + n. Those parts are added up, in place of the whole divisor
 * @by_clock: the divisor is a clock, of which only the time on the entry's kinds of
 *	core matters
 * @decimals: how many perf prints
 */
struct ratio {
	const char *unit;
	double factor;
	int divisor;
	unsigned int parts;
	bool by_clock;
	int decimals;
};

/* perf puts K, M or G before this unit, to suit the value. */
#define PER_SECOND "/sec"

/**
 * ratios_choose() - choose the most useful ratio for each entry
 * @selection: the entries
 * @as_perf: choose perf's ratios, with its words for them
 *
 * Return: a new array, with one ratio for each entry.
 */
struct ratio *ratios_choose(const struct selection *selection, bool as_perf);

/**
 * ratio_value() - compute one entry's ratio
 * @ratio: the ratio
 * @row: the readings to compute it from
 * @i: the index of the entry
 * @duration: the nanoseconds for which counting was on
 * @value: receives the value
 *
 * Return: false if there is no ratio, if either event has not been counted everywhere,
 * or if the divisor is 0.
 */
bool ratio_value(const struct ratio *ratio, const struct row *row, size_t i,
		 uint64_t duration, double *value);

#endif /* STAT_RATIOS_H */
