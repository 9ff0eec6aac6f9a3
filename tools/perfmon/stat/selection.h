/* SPDX-License-Identifier: MIT */
/* What a run of "stat" counts, and which metrics it works out from that. */
#ifndef STAT_SELECTION_H
#define STAT_SELECTION_H

#include <stdbool.h>

#include "events/quantity.h"
#include "metrics/metrics.h"
#include "stat/options.h"
#include "target/notes.h"
#include "target/target.h"

/**
 * struct entry - one quantity that is counted. A row has a reading for each entry
 * @is: the quantity
 * @scope: the index of its scope
 * @group: entries that have the same number here, other than 0, are counted together
 * @is_hidden: it has no line. It repeats an earlier entry for the sake of another metric,
 *	or it is a total or a part that has not been asked for
 * @event: with BY_COUNTER, its event among those of its scope, which has its counter
 * @nr_parts: on a hybrid, how many of the next entries it is the total of. See kinds.h
 * @part_of: for one of those, the name of the total; otherwise NULL
 */
struct entry {
	struct quantity is;
	size_t scope;
	unsigned int group;
	bool is_hidden;
	const struct event *event;
	size_t nr_parts;
	const char *part_of;
};

/**
 * struct figure - a metric that is to be shown
 * @metric: the metric
 * @entries: for each of its formula's events, the index of an entry
 * @leader: the entry beside which perf would print it
 * @parts: if it is a hybrid's total, the same metric on each kind of core. It then has no
 *	formula of its own
 * @nr_parts: the length of @parts
 * @is_part: it is one of those
 */
struct figure {
	struct metric metric;
	size_t *entries;
	size_t leader;
	const struct figure *parts[PFM_MAX_KINDS];
	size_t nr_parts;
	bool is_part;
};

/**
 * struct selection - what is counted, and what is worked out
 * @entries: the entries, in the order in which they are shown
 * @count: the length of @entries
 * @nr_groups: the highest group of any entry
 * @figures: the metrics
 * @nr_figures: the length of @figures
 * @scopes: one for each cgroup, and one for the entries that have none
 * @nr_scopes: the length of @scopes
 * @warnings: notes on the metrics, which every format must carry
 * @remarks: notes that perf's formats can do without
 */
struct selection {
	struct entry *entries;
	size_t count;
	unsigned int nr_groups;
	struct figure *figures;
	size_t nr_figures;
	struct scope *scopes;
	size_t nr_scopes;
	struct notes warnings;
	struct notes remarks;
};

/**
 * selection_make() - work out what to count from the options, or exit
 * @selection: receives the result. It starts zeroed
 * @o: the options
 */
void selection_make(struct selection *selection, const struct stat_options *o);

/**
 * selection_sets() - get the most event sets that take turns in any one scope
 * @selection: the selection
 */
unsigned int selection_sets(const struct selection *selection);

/**
 * entry_cgroup() - get the name of the cgroup that an entry is counted in
 * @selection: the selection
 * @i: the entry's index
 *
 * Return: the name; "" if only other entries have a cgroup; or NULL if none has.
 */
static inline const char *entry_cgroup(const struct selection *selection,
				       size_t i)
{
	return selection->scopes[selection->entries[i].scope].cgroup ?:
		       selection->nr_scopes > 1			     ? "" :
								       NULL;
}

#endif /* STAT_SELECTION_H */
