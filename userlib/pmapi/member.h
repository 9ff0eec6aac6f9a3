/* SPDX-License-Identifier: MIT */
/*
 * The operations on a thread's program and on its group's. They are the same
 * whether the thread itself asks, or its debugger.
 */
#ifndef PMAPI_MEMBER_H
#define PMAPI_MEMBER_H

#include "program.h"

/**
 * struct pmapi_target - the thread that a call is about
 * @fd: its context
 * @member: its id in that context, or PFM_MEMBER_SELF
 * @program: the program that the context counts
 */
struct pmapi_target {
	int fd;
	uint32_t member;
	const struct pmapi_program *program;
};

/*
 * An operation. @result is the caller's pm_prog_t or pm_data_t, if the call has
 * one. If the thread has left the context, the operation does nothing and gives
 * PM_ERR_NOPROGRAM.
 */
typedef int pmapi_op_t(const struct pmapi_target *target, void *result);

#pragma GCC visibility push(hidden)

/**
 * pmapi_just_deleted() - fail because the program was deleted during the call
 *
 * Return: PM_ERR_NOPROGRAM.
 */
int pmapi_just_deleted(void);

/**
 * pmapi_load() - load a new, stopped context on a thread
 * @tid: the thread
 * @program: what the context is to count
 * @fd: receives the context
 *
 * The caller holds pmapi_fd_lock. The context outlives @fd, so the caller has
 * to unload it unless pmapi_begin() then succeeds.
 */
int pmapi_load(pid_t tid, const struct pmapi_program *program, int *fd);

/**
 * pmapi_begin() - start a new context, or leave it stopped, as PM_COUNT says
 * @leader: the thread that pmapi_load() was given
 *
 * The other threads that PM_PROCESS took in are left turned on, so that
 * starting the group counts them.
 */
int pmapi_begin(const struct pmapi_target *leader);

/* These do the work of pm_*_mythread() and pm_*_thread(). */
pmapi_op_t pmapi_thread_get_program, pmapi_thread_start, pmapi_thread_stop;
pmapi_op_t pmapi_thread_reset, pmapi_thread_get_data, pmapi_thread_delete;

/* These do the work of pm_*_mygroup() and pm_*_group(). */
pmapi_op_t pmapi_group_get_program, pmapi_group_start, pmapi_group_stop;
pmapi_op_t pmapi_group_reset, pmapi_group_get_data, pmapi_group_delete;

#pragma GCC visibility pop

#endif /* PMAPI_MEMBER_H */
