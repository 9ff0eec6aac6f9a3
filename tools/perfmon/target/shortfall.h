/* SPDX-License-Identifier: MIT */
/* What the target did without being measured, and how to say so. */
#ifndef SHORTFALL_H
#define SHORTFALL_H

#include <stdbool.h>

#include "target/target.h"
#include "util/notes.h"

/**
 * struct shortfall - the causes of a short count. All zero means that it is whole
 * @lost: threads that could not be followed
 * @no_memory: some of those were lost for want of memory
 * @taken: someone else had counters that were needed
 * @socket: a socket's uncore went uncounted, because CPUs came or went
 * @left: threads that were still running when the target had exited
 * @cut_off: the run was interrupted, and ended before its command did
 * @missed: overflows that gave no sample. Counts do not suffer from that
 */
struct shortfall {
	uint64_t lost;
	bool no_memory;
	bool taken;
	bool socket;
	uint64_t left;
	bool cut_off;
	uint64_t missed;
};

/* Add what has happened so far in the run of @target to @shortfall. */
void shortfall_add(struct shortfall *shortfall, const struct target *target);

/* Add a note for each cause. They all begin with @verdict and a colon. */
void shortfall_explain(const struct shortfall *shortfall, const char *verdict,
		       struct notes *notes);

#endif /* SHORTFALL_H */
