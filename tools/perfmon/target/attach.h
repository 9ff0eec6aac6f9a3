/* SPDX-License-Identifier: MIT */
/* Loading a context on a process that is already running, without stopping it. */
#ifndef TARGET_ATTACH_H
#define TARGET_ATTACH_H

#include <sys/types.h>

/**
 * attach_context() - load a context on a running process, or exit
 * @fd: the context, which may be loaded on other processes already
 * @pid: the process
 *
 * Without CAP_PERFMON, the module allows this only to the process's tracer. If
 * necessary, we become its tracer for the duration of the call.
 */
void attach_context(int fd, pid_t pid);

#endif /* TARGET_ATTACH_H */
