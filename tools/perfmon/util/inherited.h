/* SPDX-License-Identifier: MIT */
/* The descriptors that perfmon was started with, which the command shares. */
#ifndef UTIL_INHERITED_H
#define UTIL_INHERITED_H

#include <stdbool.h>
#include <sys/stat.h>

/**
 * inherited_reserve_stdio() - keep descriptors 0, 1 and 2 from being reused
 *
 * If a standard stream were left closed, the next file to be opened would get its
 * number, and with it our messages. Call this before anything is opened.
 */
void inherited_reserve_stdio(void);

/**
 * inherited_find_writer() - find an inherited descriptor that writes to a file
 * @file: the file's status, from stat()
 *
 * Return: the descriptor, or -1 if there is none.
 */
int inherited_find_writer(const struct stat *file);

/**
 * inherited_check() - make sure that we were started with a descriptor, or exit
 * @option: the option that has named it
 * @fd: the descriptor
 * @access: O_RDONLY or O_WRONLY, for what it must allow
 *
 * Return: @fd.
 */
int inherited_check(const char *option, int fd, int access);

/**
 * same_file() - compare the identities of two files
 * @a: the status of one file
 * @b: the status of the other
 *
 * Return: whether they are the same file.
 */
static inline bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif /* UTIL_INHERITED_H */
