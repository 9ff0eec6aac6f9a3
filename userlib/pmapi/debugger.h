/* SPDX-License-Identifier: MIT */
/* Operating on any thread, without a handle. */
#ifndef PMAPI_DEBUGGER_H
#define PMAPI_DEBUGGER_H

#include "member.h"

#pragma GCC visibility push(hidden)

/**
 * pmapi_on_thread() - open a thread's context, run an operation, and close it
 * @pid: the thread's process
 * @tid: the thread
 * @op: the operation
 * @result: its argument
 */
int pmapi_on_thread(pid_t pid, tid_t tid, pmapi_op_t *op, void *result);

#pragma GCC visibility pop

#endif /* PMAPI_DEBUGGER_H */
