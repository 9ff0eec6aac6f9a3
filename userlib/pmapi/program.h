/* SPDX-License-Identifier: MIT */
/*
 * Programs, and the contexts that count them. Each scope has its own kind:
 *
 *   system		A system-wide context on each CPU.
 *   PM_PROCTREE	A group that takes in the process and follows its forks.
 *   thread, group	A persistent group that follows new threads.
 *
 * The last two scopes keep all of their state in the module, with the program
 * as the context's label, so a thread and its debugger see the same. A thread's
 * program needs a group too, because new threads inherit it. That group is
 * never stopped, and nobody reads its totals.
 */
#ifndef PMAPI_PROGRAM_H
#define PMAPI_PROGRAM_H

#include <perfmon/perfmon.h>
#include <pmapi.h>

enum pmapi_scope {
	SCOPE_SYSTEM,
	SCOPE_THREAD,
	SCOPE_GROUP,
};

/**
 * struct pmapi_label - a program, as it is kept in its context's label
 * @magic: a fixed string, which tells it from the labels of other software
 * @serial: a random number, which tells its context from all others
 * @scope: an enum pmapi_scope
 * @prog: the program as it was set, with COUNT_NOTHING from maxpmcs up
 * @taken: the PMDs that were skipped when the counters of @prog were numbered
 *
 * The layout is the same for 32-bit and 64-bit processes.
 */
struct pmapi_label {
	char magic[8];
	uint64_t serial;
	uint32_t scope;
	pm_prog_t prog;
	uint32_t taken;
};

/**
 * struct pmapi_program - a program, and the registers that hold its counts
 * @label: the program
 * @count: how many counters it uses. There is at least one, even if that counts
 *	nothing
 * @pmds: the register of each of those counters
 * @counter_of: the index of each of them in pm_data_t.accu
 */
struct pmapi_program {
	struct pmapi_label label;
	unsigned int count;
	pfarg_pmr_t pmds[MAX_COUNTERS];
	uint8_t counter_of[MAX_COUNTERS];
};

#pragma GCC visibility push(hidden)

/**
 * pmapi_program_check() - check the program that a caller wants to set
 * @prog: the caller's program
 * @scope: the scope to set it in
 * @program: receives it, with a new serial number
 */
int pmapi_program_check(const pm_prog_t *prog, enum pmapi_scope scope,
			struct pmapi_program *program);

/**
 * pmapi_context_create() - make an unloaded context that counts a program
 * @program: the program
 * @flags: PFM_FL_*
 * @fd: receives the context
 *
 * The caller holds pmapi_fd_lock.
 */
int pmapi_context_create(const struct pmapi_program *program, int flags,
			 int *fd);

/**
 * pmapi_context_find() - open the context of the program that a thread has
 * @tid: the thread
 * @program: receives the program
 * @fd: receives the context
 *
 * The caller holds pmapi_fd_lock.
 */
int pmapi_context_find(pid_t tid, struct pmapi_program *program, int *fd);

/**
 * pmapi_context_zero() - set a program's counts to zero
 * @fd: its context, which must not be a loaded group
 * @program: the program
 */
int pmapi_context_zero(int fd, const struct pmapi_program *program);

/**
 * pmapi_context_add_counts() - read a program's counts, and add them to a sum
 * @fd: its context
 * @member: the member to read, or 0 for the whole context
 * @program: the program
 * @data: the sum
 */
int pmapi_context_add_counts(int fd, uint32_t member,
			     const struct pmapi_program *program,
			     pm_data_t *data);

/**
 * pmapi_context_check_complete() - fail with PM_ERR_SHORT if events were missed
 * @fd: a context
 * @member: the member that was read, or 0 for the whole context
 * @program: its program
 * @info: what pfm_get_info() says of the context
 */
int pmapi_context_check_complete(int fd, uint32_t member,
				 const struct pmapi_program *program,
				 const struct pfarg_info *info);

#pragma GCC visibility pop

#endif /* PMAPI_PROGRAM_H */
