/* SPDX-License-Identifier: MIT */
/*
 * Reading the small text files of /proc and /sys.
 *
 * Callers take a missing file to mean that its process, CPU or module has gone.
 * A file that cannot be opened for lack of descriptors or memory must not be
 * mistaken for that, so these functions exit in that case.
 */
#ifndef UTIL_PROCFS_H
#define UTIL_PROCFS_H

#include <stdio.h>
#include <sys/types.h>

#include "util/base.h"

/**
 * die_if_out_of_resources() - exit if errno reports a lack of descriptors or memory
 * @path: the file that could not be opened, for the message
 */
void die_if_out_of_resources(const char *path);

/**
 * open_if_present() - open a file for reading
 * @path: the file
 *
 * Return: the stream, or NULL if the file is missing or we may not read it.
 */
FILE *open_if_present(const char *path);

/**
 * read_line() - read the first line of a file
 * @fmt: a printf() format for the path
 * @...: its arguments
 *
 * Return: the line without its newline, which the caller frees, or NULL if the
 * file is empty or cannot be opened.
 */
char *read_line(const char *fmt, ...) PRINTF(1, 2);

/**
 * read_field() - read a value from a file of "KEY: VALUE" lines
 * @key: the key
 * @fmt: a printf() format for the path, such as "/proc/%d/status"
 * @...: its arguments
 *
 * Return: the first value of @key, which the caller frees, or NULL.
 */
char *read_field(const char *key, const char *fmt, ...) PRINTF(2, 3);

/**
 * take_number() - convert the result of read_line() or read_field(), and free it
 * @text: the result, which may be NULL
 *
 * Return: the number that @text starts with, or -1 if @text is NULL.
 */
long long take_number(char *text);

/**
 * read_ids() - list the entries of a directory whose names are numbers
 * @ids: receives an array of the numbers, which the caller frees
 * @fmt: a printf() format for the path, such as "/proc/%d/task"
 * @...: its arguments
 *
 * Return: the length of the array, which is 0 if the directory is missing.
 */
size_t read_ids(pid_t **ids, const char *fmt, ...) PRINTF(2, 3);

/**
 * process_of() - find the process that a thread belongs to
 * @tid: the thread
 *
 * Return: the process's id, or -1 if there is no such thread.
 */
pid_t process_of(pid_t tid);

/**
 * thread_is_gone() - find out whether a thread has exited
 * @tid: the thread
 *
 * Return: true if it is a zombie, is being reaped, or does not exist.
 */
bool thread_is_gone(pid_t tid);

/**
 * thread_name() - read the name of a thread, or of a process
 * @tid: its id
 *
 * Return: the name, which may have any bytes in it and which the caller frees,
 * or NULL if there is no such thread.
 */
char *thread_name(pid_t tid);

#endif /* UTIL_PROCFS_H */
