/* SPDX-License-Identifier: MIT */
/*
 * The share of the time in which an event had a counter. A share that is not
 * the whole time must never be rounded up to that when it is printed.
 */
#ifndef UTIL_SHARE_H
#define UTIL_SHARE_H

#include <stdint.h>
#include <sys/param.h>

#define NEARLY_WHOLE 0.999999

/**
 * time_share() - compute a share, to be printed with six decimals or more
 * @running: the time for which the event had a counter
 * @enabled: the time for which it was to be counted
 *
 * Return: a number from 0 to 1.
 */
static inline double time_share(uint64_t running, uint64_t enabled)
{
	return running < enabled ?
		       MIN((double)running / enabled, NEARLY_WHOLE) :
		       1;
}

/**
 * share_percent() - convert a share, to be printed with two decimals
 * @share: the result of time_share()
 *
 * Return: a number from 0 to 100.
 */
static inline double share_percent(double share)
{
	return share < 1 ? MIN(100 * share, 99.99) : 100;
}

#endif /* UTIL_SHARE_H */
