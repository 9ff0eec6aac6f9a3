/* SPDX-License-Identifier: MIT */
/* What the target did without being measured, and how to say so. */
#ifndef TARGET_SHORTFALL_H
#define TARGET_SHORTFALL_H

#include <stdbool.h>

#include "target/notes.h"
#include "target/target.h"

/**
 * struct shortfall - the causes of a short count. All zero means that it is whole
 * @lost_threads: threads that could not be followed
 * @no_memory: some of those were lost for want of memory
 * @counters_taken: someone else had counters that were needed
 * @uncore_missed: a socket's uncore went uncounted, because CPUs came or went
 * @left_running: threads that were still running when the target had exited
 * @cut_off: the run was interrupted, and ended before its command did
 * @missed_samples: overflows that gave no sample. Counts do not suffer from that
 */
struct shortfall {
	uint64_t lost_threads;
	bool no_memory;
	bool counters_taken;
	bool uncore_missed;
	uint64_t left_running;
	bool cut_off;
	uint64_t missed_samples;
};

/* Add what has happened so far in the run of @target to @shortfall. */
void shortfall_add(struct shortfall *shortfall, const struct target *target);

/* Add a note for each cause. They all begin with @prefix and a colon. */
void shortfall_explain(const struct shortfall *shortfall, const char *prefix,
		       struct notes *notes);

#endif /* TARGET_SHORTFALL_H */
