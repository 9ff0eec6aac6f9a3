/* SPDX-License-Identifier: MIT */
/* Which process of a job this is, and the names of files that say so. */
#ifndef METER_IDENTITY_H
#define METER_IDENTITY_H

#include <limits.h>
#include <sys/types.h>

/**
 * struct meter_identity - a process
 * @host: its host's name
 * @pid: its id
 * @rank: its rank in an MPI or Slurm job, or -1 if it is in none
 */
struct meter_identity {
	char host[HOST_NAME_MAX + 1];
	pid_t pid;
	int rank;
};

#pragma GCC visibility push(hidden)

/**
 * meter_identify() - describe the calling process
 */
struct meter_identity meter_identify(void);

/**
 * meter_expand() - fill in the name of a file
 * @pattern: the name, in which %p, %h and %r stand for the process, the host and
 *	the rank, and %% for a per cent sign. Outside a job, the rank is 0
 * @who: the process
 *
 * Return: the name, which the caller frees; or NULL with errno set, to EINVAL if
 * something else follows a per cent sign.
 */
char *meter_expand(const char *pattern, const struct meter_identity *who);

#pragma GCC visibility pop

#endif /* METER_IDENTITY_H */
