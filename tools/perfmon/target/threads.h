/* SPDX-License-Identifier: MIT */
/*
 * The threads that -t has chosen. To record them, one context is loaded on their
 * whole processes, because any thread may map code that they then run. The other
 * threads are members that do not count.
 */
#ifndef TARGET_THREADS_H
#define TARGET_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/**
 * struct threads - the chosen threads; it starts zeroed
 * @tree: their ids
 * @list: the same, as an array
 * @count: their number. Without -t that is 0, and every thread is wanted
 * @nr_live: how many of them have not been seen to exit
 */
struct threads {
	void *tree;
	pid_t *list;
	size_t count;
	size_t nr_live;
};

/**
 * threads_add() - choose a thread
 * @threads: the chosen threads
 * @tid: its id, which may have been chosen already
 */
void threads_add(struct threads *threads, pid_t tid);

/**
 * threads_leave_out_others() - turn off the members that were not chosen
 * @threads: the chosen threads. This exits if one of them is no member
 * @fd: the context, which has just been loaded
 */
void threads_leave_out_others(const struct threads *threads, int fd);

/**
 * threads_wanted() - find out whether a thread is to be measured
 * @threads: the chosen threads
 * @tid: any thread
 *
 * A new thread counts if its creator does, until threads_note_new() is called.
 *
 * Return: false if its samples are to be dropped.
 */
bool threads_wanted(const struct threads *threads, pid_t tid);

/**
 * threads_note_new() - turn off a member that has been created since the load
 * @threads: the chosen threads
 * @fd: the context
 * @tid: the new thread
 */
void threads_note_new(const struct threads *threads, int fd, pid_t tid);

/**
 * threads_note_exit() - take note that a thread has exited
 * @threads: the chosen threads
 * @tid: any thread
 */
void threads_note_exit(struct threads *threads, pid_t tid);

#endif /* TARGET_THREADS_H */
