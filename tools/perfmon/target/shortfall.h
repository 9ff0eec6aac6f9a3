/* SPDX-License-Identifier: MIT */
/*
 * Short counts: finding and explaining the reasons why some of the target's
 * work was not measured.
 */
#ifndef TARGET_SHORTFALL_H
#define TARGET_SHORTFALL_H

#include <stdbool.h>

#include "target/notes.h"
#include "target/target.h"

/* A message about waiting ends with this cause. */
#define WAITING_CAUSE \
	"other measurements had the counters (see \"perfmon who\")"

/**
 * struct shortfall - the causes of a short count; all zero if there is none
 * @lost_threads: the number of threads that the module could not follow
 * @no_memory: some of those threads were lost for lack of memory
 * @counters_taken: firmware or perf held counters that we needed
 * @uncore_missed: a socket's uncore events went uncounted, because a CPU went
 *	offline or came online
 * @left_running: the number of threads that outlived the target
 * @cut_off: a signal ended the run while the command was still running
 * @waited: other measurements held counters that we needed. A count is scaled
 *	to make up for that, so each subcommand explains it in its own way
 * @kind_fell_short: one of a hybrid's kinds of core lacked an event, or had too few
 *	counters. That touches only some events, so each subcommand explains it too
 * @ran_guest: KVM ran a guest, which was not measured. That work is not the
 *	target's own, so it does not make a count short
 * @missed_samples: the number of overflows that produced no sample. This
 *	shortens a recording, but not a count
 */
struct shortfall {
	uint64_t lost_threads;
	bool no_memory;
	bool counters_taken;
	bool uncore_missed;
	uint64_t left_running;
	bool cut_off;
	bool waited;
	bool kind_fell_short;
	bool ran_guest;
	uint64_t missed_samples;
};

/**
 * shortfall_add() - collect what has been missed so far in the current run
 * @shortfall: the sum to add it to
 * @target: a target whose contexts are open
 */
void shortfall_add(struct shortfall *shortfall, const struct target *target);

/**
 * shortfall_explain() - add a note for each cause of a short count
 * @shortfall: the causes
 * @prefix: the words that each note starts with, before a colon
 * @notes: the list to add to
 *
 * A virtual machine gets a note too, but without @prefix.
 */
void shortfall_explain(const struct shortfall *shortfall, const char *prefix,
		       struct notes *notes);

#endif /* TARGET_SHORTFALL_H */
