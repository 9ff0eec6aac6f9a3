/* SPDX-License-Identifier: MIT */
/* Loading a context on a process that is already running, without stopping it. */
#ifndef TARGET_ATTACH_H
#define TARGET_ATTACH_H

#include <stdbool.h>
#include <sys/types.h>

/**
 * attach_process() - load a context on a running process, or exit
 * @fd: the context, which may be loaded on other processes already
 * @pid: the process
 *
 * Without CAP_PERFMON, the module allows this only to the process's tracer. If
 * necessary, we become its tracer for the duration of the call.
 */
void attach_process(int fd, pid_t pid);

/**
 * attach_thread() - the same for a context that is for one thread
 * @fd: the context
 * @pid: the thread's process
 * @tid: the thread
 *
 * Return: false if the thread has exited.
 */
bool attach_thread(int fd, pid_t pid, pid_t tid);

#endif /* TARGET_ATTACH_H */
