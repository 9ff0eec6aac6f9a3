/* SPDX-License-Identifier: MIT */
/* The constants that a formula can name, such as #SMT_on. */
#ifndef METRICS_CONSTANTS_H
#define METRICS_CONSTANTS_H

#include <stdbool.h>

/**
 * struct conditions - how the events of metrics are going to be counted
 * @on_cpus: for CPUs, and not for threads
 * @whole_cores: for everything that runs on whole cores
 * @forced: the level that --all-user or --all-kernel has chosen, or 0
 * @kinds: the kinds of core that --cputype has chosen, or ANY_KIND
 * @trial: a context in which to try events, or -1
 */
struct conditions {
	bool on_cpus;
	bool whole_cores;
	unsigned int forced;
	unsigned int kinds;
	int trial;
};

/**
 * constant_value() - get the value of a constant
 * @name: its name, without the "#", in any letter case
 * @conditions: what some of them depend on
 *
 * Return: the value, or NAN if there is no such constant.
 */
double constant_value(const char *name, const struct conditions *conditions);

#endif /* METRICS_CONSTANTS_H */
