/* SPDX-License-Identifier: MIT */
/*
 * Our own metrics: floating-point operations, and two levels of top-down. They
 * need neither perf's tables nor any privilege.
 */
#ifndef METRICS_BUILT_IN_H
#define METRICS_BUILT_IN_H

#include <stdbool.h>

#define GROUP_FLOPS	"flops"
#define GROUP_TOPDOWN	"TopdownL1"
#define GROUP_TOPDOWN_2 "TopdownL2"

/**
 * struct definition - a metric, or a name that metrics use
 * @name: its name
 * @formula: its formula
 * @groups: its groups, with semicolons between them. Of ours, one without a group
 *	is only a part of the others
 * @scale_unit: a factor for its value and a unit, such as "100%"; or NULL
 * @description: what it means
 * @caveat: a sentence to print with its value, or NULL
 * @is_share: it is one of ours, and its formula ends by dividing by the slots
 */
struct definition {
	const char *name;
	const char *formula;
	const char *groups;
	const char *scale_unit;
	const char *description;
	const char *caveat;
	bool is_share;
};

/**
 * built_in_get() - go through the definitions that this processor has
 * @kind: one of its kinds of core
 * @index: 0 for the first, and so on
 *
 * Return: the definition, or NULL after the last.
 */
const struct definition *built_in_get(unsigned int kind, unsigned int index);

/**
 * built_in_counts_apart() - tell whether an event needs no turn with its metric's others
 * @event: an event of one of our formulas
 *
 * Two events only tell how often the sibling was idle. Without them, all four shares
 * fit on four counters at once, and so add up to 1.
 */
bool built_in_counts_apart(const char *event);

/**
 * built_in_why_not() - explain why this processor lacks one of our groups
 * @group: any name, in any letter case
 *
 * Return: the reason, which the caller frees; or NULL if that is no group of ours.
 */
char *built_in_why_not(const char *group);

#endif /* METRICS_BUILT_IN_H */
