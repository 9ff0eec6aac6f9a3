// SPDX-License-Identifier: MIT
/*
 * The library's one lock. Its holder opens and closes descriptors, so it holds
 * off cancellation; and fork() takes it, so that a child finds all state whole.
 */
#include <pthread.h>

#include "internal.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int holder_cancel_state;

void pmapi_lock(void)
{
	int state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	pthread_mutex_lock(&lock);
	holder_cancel_state = state;
}

void pmapi_unlock(void)
{
	int state = holder_cancel_state;

	pthread_mutex_unlock(&lock);
	pthread_setcancelstate(state, NULL);
}

static __attribute__((constructor)) void add_hooks(void)
{
	pthread_atfork(pmapi_lock, pmapi_unlock, pmapi_unlock);
}
