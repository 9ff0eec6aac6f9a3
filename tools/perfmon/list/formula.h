/* SPDX-License-Identifier: MIT */
/* Finding out whether the events in a metric's formula can be counted. */
#ifndef LIST_FORMULA_H
#define LIST_FORMULA_H

#include "list/listing.h"

/**
 * formula_is_countable() - tell whether a metric has only events that can be counted
 * @listing: the listing
 * @metric: the metric's name in perf's tables
 *
 * The metrics that it refers to count too, and so do both sides of a condition.
 */
bool formula_is_countable(const struct listing *listing, const char *metric);

#endif /* LIST_FORMULA_H */
