// SPDX-License-Identifier: MIT
/*
 * A server of 64 threads that wake now and then to work. It prints its pid once
 * they run. On SIGTERM it exits with 0, provided that each thread still works,
 * and that none has had a system call interrupted.
 */
#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <selftest.h>

#define NR_WORKERS    64
#define PAUSE_MS      100
#define REQUEST_TURNS 10000

static atomic_uint served[NR_WORKERS];
static int epoll;

static __attribute__((noinline)) void serve_request(atomic_uint *count)
{
	nest_outer(REQUEST_TURNS);
	++*count;
}

static void *keep_serving(void *count)
{
	struct epoll_event event;
	char name[16];

	snprintf(name, sizeof(name), "worker-%02u",
		 (unsigned int)((atomic_uint *)count - served) % NR_WORKERS);
	prctl(PR_SET_NAME, name);
	for (;;) {
		serve_request(count);
		must(epoll_wait(epoll, &event, 1, PAUSE_MS));
	}
	return NULL;
}

static void await_progress(void)
{
	unsigned int before[NR_WORKERS];

	for (int i = 0; i < NR_WORKERS; i++)
		before[i] = served[i];
	for (int i = 0; i < NR_WORKERS; i++)
		while (served[i] == before[i])
			usleep(PAUSE_MS * 1000 / 4);
}

int main(void)
{
	pthread_t thread;
	sigset_t stop;

	sigemptyset(&stop);
	sigaddset(&stop, SIGTERM);
	sigprocmask(SIG_BLOCK, &stop, NULL);
	epoll = must(epoll_create1(0));
	for (int i = 0; i < NR_WORKERS; i++)
		if (pthread_create(&thread, NULL, keep_serving, &served[i]))
			errx(EXIT_FAILURE, "cannot start the threads");
	await_progress();
	printf("%d\n", getpid());
	fclose(stdout);

	must(sigwaitinfo(&stop, NULL));
	await_progress();
	return EXIT_SUCCESS;
}
