/* SPDX-License-Identifier: MIT */
/* Loading a context on a process that is already running, without stopping it. */
#ifndef TARGET_ATTACH_H
#define TARGET_ATTACH_H

#include <stdbool.h>
#include <sys/types.h>

/**
 * attach_context() - load a context on a running process, or exit
 * @fd: the context
 * @pid: the process
 * @traced: we are already tracing the process with ptrace
 *
 * Without CAP_PERFMON, the module allows this only to the process's tracer. If
 * necessary, we become its tracer for the duration of the call.
 */
void attach_context(int fd, pid_t pid, bool traced);

/**
 * die_ptrace_refused() - explain why we may not trace a process, and exit
 * @pid: the process
 * @error: the errno of PTRACE_SEIZE
 * @advice: text to append to the message
 */
void die_ptrace_refused(pid_t pid, int error, const char *advice)
	__attribute__((noreturn));

#endif /* TARGET_ATTACH_H */
