// SPDX-License-Identifier: MIT
/* The library's locks, whose holders are neither cancelled nor signalled. */
#include <pthread.h>

#include "../pfmlib/base/bits.h"
#include "lock.h"

struct pmapi_lock pmapi_init_lock = PMAPI_LOCK_INITIALIZER;
struct pmapi_lock pmapi_fd_lock = PMAPI_LOCK_INITIALIZER;

void pmapi_lock(struct pmapi_lock *lock)
{
	/*
	 * A thread causes these signals itself, and would die if they were
	 * blocked.
	 */
	static const int faults[] = { SIGBUS,  SIGFPE, SIGILL,
				      SIGSEGV, SIGSYS, SIGTRAP };
	sigset_t blocked, before;
	int cancel_state;

	sigfillset(&blocked);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigdelset(&blocked, faults[i]);
	pthread_sigmask(SIG_BLOCK, &blocked, &before);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);

	pthread_mutex_lock(&lock->mutex);
	lock->signals = before;
	lock->cancel_state = cancel_state;
}

void pmapi_unlock(struct pmapi_lock *lock)
{
	int cancel_state = lock->cancel_state;
	sigset_t signals = lock->signals;

	pthread_mutex_unlock(&lock->mutex);
	pthread_setcancelstate(cancel_state, NULL);
	pthread_sigmask(SIG_SETMASK, &signals, NULL);
}
