/* SPDX-License-Identifier: MIT */
/*
 * Finding out which programs and libraries a reader of the recording will need.
 * Those are the ones that were mapped as code in a process that has samples, or
 * in its ancestors. Some may have no sample, but this takes no look at any
 * address, and a fork costs the same however much the parent has mapped.
 */
#ifndef RECORD_FILES_H
#define RECORD_FILES_H

#include "record/cache.h"

/**
 * files_note_mapping() - take note that a process has mapped a file as code
 * @pid: the process
 * @file: the file's name, inode and reported id. They are copied
 */
void files_note_mapping(pid_t pid, const struct file *file);

/**
 * files_note_fork() - take note that a new process has its parent's mappings
 * @parent: the parent
 * @child: the new process
 */
void files_note_fork(pid_t parent, pid_t child);

/**
 * files_note_sample() - take note that a process has a sample
 * @pid: the process. Its files, and any that it maps later, go to cache_add()
 */
void files_note_sample(pid_t pid);

/**
 * files_needed() - list the files that have been given to cache_add()
 *
 * Return: the first of them, or NULL. Their ids are known after cache_finish().
 */
const struct file *files_needed(void);

#endif /* RECORD_FILES_H */
