/* SPDX-License-Identifier: MIT */
/*
 * The library's locks, in the order in which they are taken:
 *
 *   pmapi_init_lock	It is held while pm_init() makes the lists.
 *   pmapi_fd_lock	It is held from the opening of a descriptor until that
 *			is closed, or is recorded where a forked child will find
 *			and close it.
 *   system.c's lock	It is held while the system scope's contexts are in use.
 *
 * fork() takes the first two. A signal handler that has interrupted malloc()
 * may wait for the last two, so their holders get memory from pmapi_map()
 * instead.
 */
#ifndef PMAPI_LOCK_H
#define PMAPI_LOCK_H

#include <pthread.h>
#include <signal.h>

/**
 * struct pmapi_lock - a mutex, with the thread state to restore at the unlock
 * @mutex: the mutex
 * @signals: the signal mask that the holder had before
 * @cancel_state: whether the holder could be cancelled before
 */
struct pmapi_lock {
	pthread_mutex_t mutex;
	sigset_t signals;
	int cancel_state;
};

#define PMAPI_LOCK_INITIALIZER                     \
	{                                          \
		.mutex = PTHREAD_MUTEX_INITIALIZER \
	}

#pragma GCC visibility push(hidden)

extern struct pmapi_lock pmapi_init_lock, pmapi_fd_lock;

/**
 * pmapi_lock() - take a lock
 * @lock: the lock
 *
 * Until the unlock, the thread cannot be cancelled and its signals are blocked.
 * A signal handler might otherwise call the library, and wait for this lock.
 */
void pmapi_lock(struct pmapi_lock *lock);

/**
 * pmapi_unlock() - release a lock, and restore signals and cancellation
 * @lock: the lock
 */
void pmapi_unlock(struct pmapi_lock *lock);

#pragma GCC visibility pop

#endif /* PMAPI_LOCK_H */
