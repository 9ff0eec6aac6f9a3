// SPDX-License-Identifier: MIT
/*
 * Workers take their orders through shared memory, so a test can direct the
 * threads of a child process as it does its own.
 */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "common.h"

#define MAX_WORKERS 64
#define STACK_SIZE  (256 * 1024)
#define POLL_US	    1000

struct pool {
	atomic_uint used;
	struct worker workers[MAX_WORKERS];
};

static struct pool *pool;
static __thread struct worker *me;

static void await(sem_t *sem)
{
	while (sem_wait(sem))
		must(errno == EINTR ? 0 : -1);
}

static void *serve(void *worker)
{
	me = worker;
	me->pid = getpid();
	me->tid = gettid();
	for (;;) {
		/* So that a failed test leaves none. A new uid clears it. */
		if (me->pid == me->tid)
			must(prctl(PR_SET_PDEATHSIG, SIGKILL));
		sem_post(&me->done);
		await(&me->go);
		if (!me->call)
			return NULL;
		me->result = me->call();
	}
}

static void order(struct worker *worker, int (*call)(void))
{
	worker->call = call;
	sem_post(&worker->go);
}

int on(struct worker *worker, int (*call)(void))
{
	order(worker, call);
	await(&worker->done);
	return worker->result;
}

static int start_thread(void)
{
	pthread_attr_t attr;
	pthread_t thread;

	pthread_attr_init(&attr);
	pthread_attr_setdetachstate(&attr, PTHREAD_CREATE_DETACHED);
	pthread_attr_setstacksize(&attr, STACK_SIZE);
	errno = pthread_create(&thread, &attr, serve, me->child);
	return errno ? -1 : 0;
}

static int start_process(void)
{
	struct worker *child = me->child;
	pid_t pid;

	signal(SIGCHLD, SIG_IGN);
	pid = fork();
	if (pid)
		return pid;
	serve(child);
	_exit(0);
}

static struct worker *new_worker(struct worker *creator, int (*start)(void))
{
	static struct worker test_itself;
	struct worker *worker;

	if (!pool) {
		pool = mmap(NULL, sizeof(*pool), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
		must(pool == MAP_FAILED ? -1 : 0);
		me = &test_itself;
	}
	must(pool->used < MAX_WORKERS ? 0 : -1);
	worker = &pool->workers[pool->used++];
	sem_init(&worker->go, true, 0);
	sem_init(&worker->done, true, 0);

	(creator ?: me)->child = worker;
	must(creator ? on(creator, start) : start());
	await(&worker->done);
	return worker;
}

struct worker *new_thread(struct worker *creator)
{
	return new_worker(creator, start_thread);
}

struct worker *new_process(struct worker *creator)
{
	return new_worker(creator, start_process);
}

static int do_work(void)
{
	work(me->units);
	return 0;
}

void work_on(struct worker *worker, int units)
{
	worker->units = units;
	on(worker, do_work);
}

static int stay_busy(void)
{
	for (; me->busy; me->progress++)
		work(1);
	return 0;
}

void await_progress(struct worker *worker)
{
	unsigned int start = worker->progress;

	/* The first of the two may have been nearly done. */
	while (worker->progress - start < 2)
		usleep(POLL_US);
}

void keep_busy(struct worker *worker)
{
	worker->busy = true;
	order(worker, stay_busy);
	await_progress(worker);
}

void rest(struct worker *worker)
{
	worker->busy = false;
	await(&worker->done);
}

void finish(struct worker *worker)
{
	order(worker, NULL);
	while (!tgkill(worker->pid, worker->tid, 0))
		usleep(POLL_US);
}
