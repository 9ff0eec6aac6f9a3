/* SPDX-License-Identifier: MIT */
/* Everybody who holds counters, as far as the caller may know. */
#ifndef WHO_SURVEY_H
#define WHO_SURVEY_H

#include <sys/types.h>

#include "machine/registers.h"
#include "who/decode.h"

#define GROUP_FLAGS                                          \
	(PFM_FL_INHERIT_THREADS | PFM_FL_INHERIT_PROCESSES | \
	 PFM_FL_WHOLE_PROCESS)

#define COMM_SIZE sizeof(((struct pfarg_holder *)NULL)->comm)

/**
 * struct holding - one process's contexts that differ at most in their CPU
 * @uid: the user who created them
 * @user: that user's name, or NULL if there is none
 * @pid: the process that created them, or 0 if it has no id for us
 * @comm: the name that it had then, which need not end in a null byte
 * @flags: their PFM_FL_*
 * @state: their PFM_STATE_*, and PFM_HOLDER_ENDED if that process has ended
 * @target: their oldest thread, or their lowest CPU
 * @threads: the number of threads that each is loaded on
 * @cpus: the CPUs that they are loaded on, in ascending order
 * @nr_cpus: the length of @cpus, which is 0 unless they are loaded on CPUs
 * @nr_contexts: how many contexts there are
 * @events: what each of them counts
 */
struct holding {
	uid_t uid;
	const char *user;
	pid_t pid;
	char comm[COMM_SIZE];
	uint32_t flags;
	uint32_t state;
	int target;
	unsigned int threads;
	int *cpus;
	size_t nr_cpus;
	size_t nr_contexts;
	struct held_events events;
};

/* These are the ways to hold counters, from the strongest to the weakest. */
enum rank {
	RANK_EXCLUSIVE,
	RANK_PRIORITY,
	RANK_SHARING,
	NR_RANKS
};

/**
 * struct hidden - the numbers of the contexts whose details we may not see
 * @on_threads: those that are loaded on threads, by rank
 * @on_cpus: those that are loaded on CPUs, by rank
 * @not_loaded: those that are not loaded
 * @total: all of them
 */
struct hidden {
	size_t on_threads[NR_RANKS];
	size_t on_cpus[NR_RANKS];
	size_t not_loaded;
	size_t total;
};

/**
 * struct survey - all that "perfmon who" reports
 * @holdings: the contexts that we may see, by user and process
 * @nr_holdings: the length of @holdings
 * @hidden: the other contexts
 * @perf: perf has the counters
 * @watchdog: it has them for the NMI watchdog, and perhaps for others too
 * @watchdog_paused: the module has paused the NMI watchdog
 * @perf_pids: if perf has the counters, the result of perf_find_processes()
 * @nr_perf_pids: the length of @perf_pids
 * @unavailable: the counters that no context may use
 * @nr_unavailable: the length of @unavailable
 */
struct survey {
	struct holding *holdings;
	size_t nr_holdings;
	struct hidden hidden;
	bool perf;
	bool watchdog;
	bool watchdog_paused;
	pid_t *perf_pids;
	size_t nr_perf_pids;
	struct unavailable *unavailable;
	size_t nr_unavailable;
};

/**
 * survey_take() - ask the module and /proc who holds the counters
 * @survey: receives the answers
 *
 * It creates no context, which would take the counters from perf and pause the
 * watchdog. It exits with a message if the module cannot be asked.
 */
void survey_take(struct survey *survey);

/**
 * survey_print() - print a survey for people, on stdout
 * @survey: the survey
 */
void survey_print(const struct survey *survey);

/**
 * survey_print_json() - print a survey as one line of JSON, on stdout
 * @survey: the survey
 */
void survey_print_json(const struct survey *survey);

/**
 * rank_of() - find out how a context holds its counters
 * @flags: its PFM_FL_*
 *
 * Return: its rank.
 */
static inline enum rank rank_of(uint32_t flags)
{
	if (!(flags & PFM_FL_SHARE))
		return RANK_EXCLUSIVE;
	return flags & PFM_FL_PRIORITY ? RANK_PRIORITY : RANK_SHARING;
}

/**
 * rank_name() - get the word for a rank
 * @rank: the rank
 *
 * Return: "exclusive", "priority" or "sharing".
 */
const char *rank_name(enum rank rank);

/**
 * holding_activity() - get the words for what contexts are doing
 * @holding: the contexts
 *
 * Return: "not loaded", "stopped", "masked", "sampling" or "counting".
 */
const char *holding_activity(const struct holding *holding);

#endif /* WHO_SURVEY_H */
