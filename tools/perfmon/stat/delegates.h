/* SPDX-License-Identifier: MIT */
/* Counting a run's delegated events, through perf_event. */
#ifndef STAT_DELEGATES_H
#define STAT_DELEGATES_H

#include <stdbool.h>

#include "stat/options.h"
#include "stat/reading.h"
#include "stat/selection.h"

/**
 * struct delegates - the perf events of one run; it starts zeroed
 * @owners: a tree of the perf events of each owner. With --per-thread an owner is a
 *	thread's id, and otherwise the index of a context
 * @all: the same owners, as an array
 * @count: the length of @all
 */
struct delegates {
	void *owners;
	struct owner **all;
	size_t count;
};

/**
 * delegates_open() - open the perf events, or exit
 * @delegates: receives them
 * @selection: what to count
 * @o: the options. Their target is between target_load() and target_start(), and from
 *	then on turns the perf events on and off with its contexts
 */
void delegates_open(struct delegates *delegates,
		    const struct selection *selection, struct stat_options *o);

/**
 * delegates_read() - add up one owner's perf events, since the start of the run
 * @delegates: the perf events
 * @owner: the owner
 * @readings: one for each entry. Those that the owner has become present
 */
void delegates_read(const struct delegates *delegates, pid_t owner,
		    struct reading *readings);

/**
 * delegates_close() - close the perf events, so that the next run can open its own
 * @delegates: the perf events
 */
void delegates_close(struct delegates *delegates);

#endif /* STAT_DELEGATES_H */
