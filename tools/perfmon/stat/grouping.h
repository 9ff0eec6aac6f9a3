/* SPDX-License-Identifier: MIT */
/* Adding entries to a selection, so that those of one metric are counted together. */
#ifndef STAT_GROUPING_H
#define STAT_GROUPING_H

#include <stdbool.h>

#include "stat/selection.h"

/**
 * grouping_add() - add an entry, or exit if there are too many
 * @selection: the selection
 * @quantity: what it counts
 * @group: its group, or 0
 */
void grouping_add(struct selection *selection, const struct quantity *quantity,
		  unsigned int group);

/**
 * grouping_all_fit() - tell whether all entries can have a counter at once
 * @selection: the selection
 */
bool grouping_all_fit(const struct selection *selection);

/**
 * grouping_add_inputs() - give the figures the entries that they need
 * @selection: the selection, which has the user's own entries
 * @together: if the entries have to take turns, each metric is to have all of its own
 *	in one group, if they fit
 */
void grouping_add_inputs(struct selection *selection, bool together);

#endif /* STAT_GROUPING_H */
