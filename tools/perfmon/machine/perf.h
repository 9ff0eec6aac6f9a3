/* SPDX-License-Identifier: MIT */
/* Which processes may be the reason why perf has the counters. */
#ifndef MACHINE_PERF_H
#define MACHINE_PERF_H

#include <stddef.h>
#include <sys/types.h>

/**
 * perf_find_processes() - list the processes that have a perf event open
 * @pids: receives an array of their ids, which the caller frees
 *
 * /proc shows the descriptors of only those processes that we may trace, and
 * does not tell a hardware event from a software one.
 *
 * Return: the length of the array.
 */
size_t perf_find_processes(pid_t **pids);

/**
 * perf_name_processes() - put the result of perf_find_processes() in words
 * @pids: the processes
 * @count: the length of @pids, which may be 0
 *
 * Return: a paragraph on one line, which the caller frees.
 */
char *perf_name_processes(const pid_t *pids, size_t count);

/**
 * perf_advice() - get advice to append to the module's last refusal
 * @error: the errno of that refusal
 *
 * Return: a newline and the result of perf_name_processes() if perf was in the
 * way, otherwise "".
 */
const char *perf_advice(int error);

#endif /* MACHINE_PERF_H */
