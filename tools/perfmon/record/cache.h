/* SPDX-License-Identifier: MIT */
/*
 * perf's cache of files by build id, in ~/.debug. With a copy there, a recording
 * keeps its symbols after the program has been rebuilt, or its container has
 * ended.
 */
#ifndef RECORD_CACHE_H
#define RECORD_CACHE_H

#include <sys/types.h>

#include "record/build_id.h"

#define VDSO_NAME "[vdso]"

/**
 * struct file - a program or a library
 * @name: its path in the process that mapped it, or VDSO_NAME for our own vDSO
 * @inode: its inode
 * @reported: the build id that the module has reported, which may be unread
 * @id: its build id, as far as cache_finish() could find that out
 * @pid: once it is needed, a process that has or had it; until then 0
 * @next: the next file that is needed
 */
struct file {
	const char *name;
	uint64_t inode;
	struct build_id reported;
	struct build_id id;
	pid_t pid;
	struct file *next;
};

/**
 * cache_enable() - have copies made. Otherwise the files are only identified
 */
void cache_enable(void);

/**
 * cache_add() - see to it that a file is identified and copied
 * @file: the file, whose id nobody else touches until cache_finish() returns
 *
 * One that we can see under its name is left until the end, so that copying it
 * does not disturb the target. Any other can only be reached through its process,
 * so a thread starts on it at once.
 */
void cache_add(struct file *file);

/**
 * cache_finish() - finish that work, and warn of files that a reader will miss
 */
void cache_finish(void);

/**
 * cache_vdso_id() - get the build id of our own vDSO
 *
 * Return: the id, in static storage.
 */
const struct build_id *cache_vdso_id(void);

#endif /* RECORD_CACHE_H */
